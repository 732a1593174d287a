import { existsSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import ignore, { type Ignore } from "ignore";
import { isWithin, withSlashes } from "./paths.js";
import { readTextFile } from "./text-file.js";

/** The ignore files in force in one folder, outermost first. Each one's patterns start at its own folder. */
export type IgnoreRules = readonly { folder: string; patterns: Ignore }[];

const MAX_IGNORE_FILE_BYTES = 1_000_000;

function routeFrom(folder: string, path: string, isFolder: boolean): string {
  return withSlashes(relative(folder, path)) + (isFolder ? "/" : "");
}

function noPatterns(): Ignore {
  // Without allowRelativePaths the library throws on a file whose name is all dots.
  return ignore({ ignorecase: process.platform !== "linux", allowRelativePaths: true });
}

export function isIgnored(rules: IgnoreRules, path: string, isFolder: boolean): boolean {
  for (const { folder, patterns } of rules.toReversed()) {
    const { ignored, unignored } = patterns.test(routeFrom(folder, path, isFolder));
    if (ignored || unignored) return ignored;
  }
  return false;
}

/** The rules inside a folder that is being entered. A pattern that excludes the folder itself no longer counts. */
export async function rulesInside(outer: IgnoreRules, entered: string): Promise<IgnoreRules> {
  const rules = outer.map(({ folder, patterns }) => {
    const route = routeFrom(folder, entered, true);
    if (!patterns.ignores(route)) return { folder, patterns };
    const exception = `!/${route.replace(/[\\*?[\]]/g, "\\$&")}`;
    return { folder, patterns: noPatterns().add(patterns).add(exception) };
  });
  for (const name of [".git/info/exclude", ".gitignore"]) {
    const file = await readTextFile(join(entered, name), MAX_IGNORE_FILE_BYTES);
    if (file.kind === "text") rules.push({ folder: entered, patterns: noPatterns().add(file.text) });
  }
  return rules;
}

/** The rules inside a folder where a walk starts: its parents' count up to the repository's top, or else to `top`. */
export async function rulesAt(start: string, top: string = start): Promise<IgnoreRules> {
  const lineage = [start];
  for (let folder = start; dirname(folder) !== folder; folder = dirname(folder)) lineage.unshift(dirname(folder));
  const repository = lineage.findLast((folder) => existsSync(join(folder, ".git")));
  const outermost = repository ?? (isWithin(top, start) ? top : start);
  let rules: IgnoreRules = [];
  for (const folder of lineage) if (isWithin(outermost, folder)) rules = await rulesInside(rules, folder);
  return rules;
}
