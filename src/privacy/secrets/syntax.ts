/**
 * How a file writes values, which decides what a value without quotes is:
 * - `settings` and `yaml`: the rest of the line.
 * - `shell`: one word.
 * - `code`: a variable or an expression.
 * - `text`: unknown, so each line is judged by its looks.
 */
export type Syntax = "settings" | "yaml" | "shell" | "code" | "text";

/** The first row that matches decides: `.env.ts` is code, and `.env.local` is settings. */
const FILE_NAMES: readonly (readonly [RegExp, Syntax])[] = [
  [/\.(?:[cm]?[jt]sx?|pyi?|rb|go|rs|java|kts?|scala|groovy|gradle|swift|dart|cs|php|lua|p[lm]|exs?|r)$/, "code"],
  [/\.(?:[ch](?:pp|xx)?|cc|mm?|ino|sql|tf|tfvars|hcl|json[c5]?|vue|svelte|ps1)$/, "code"],
  [/\.ya?ml$/, "yaml"],
  [/\.(?:(?:ba|z|k)?sh|bashrc|zshrc|zshenv|envrc|(?:bash_|z)?profile)$|dockerfile|containerfile/, "shell"],
  [/(?:^|\.)env(?:$|[.-])|\.(?:ini|toml|properties|cfg|conf|cnf|service|mk|npmrc|pypirc)$/, "settings"],
  [/^(?:(?:gnu)?makefile|credentials)$/, "settings"],
];
const COPY_SUFFIX = /\.(?:example|sample|template|dist|bak|orig|j2)$/;

export function detectSyntax(path = ""): Syntax {
  const fileName = path.split(/[\\/]/).at(-1) ?? "";
  const name = fileName.toLowerCase().replace(COPY_SUFFIX, "");
  return FILE_NAMES.find(([pattern]) => pattern.test(name))?.[1] ?? "text";
}
