import { resolve } from "node:path";
import type { Host } from "../base/host.js";
import type { Masker } from "../privacy/secrets.js";
import { type Budget, badMaterial, Collection } from "./collection.js";
import { FileGatherer } from "./files.js";
import type { Material } from "./material.js";
import { realPathOf } from "./paths.js";
import type { Scope } from "./scope.js";
import { contentOf } from "./text-file.js";

export interface MaterialInput {
  /** Files, folders, globs, and "-" for `stdin`. */
  files: string[];
  /** True for the working changes, or a revision or range. */
  diff?: string | true;
  stdin?: Buffer;
  /** Where relative names start; by default, the working folder. */
  base?: string;
  /** Nothing outside this folder is read. */
  root?: string;
  /** Files and folders that no seat may see. */
  forbidden: string[];
  baselineSha256?: string;
  budget: Budget;
  mask: Masker;
}

const STDIN = "-";

async function addFiles({ files, stdin }: MaterialInput, scope: Scope): Promise<void> {
  const gatherer = new FileGatherer(scope);
  const problems: string[] = [];
  for (const name of new Set(files)) {
    let problem: string | undefined;
    if (name !== STDIN) problem = name ? await gatherer.addName(name) : "is not a name";
    else problem = stdin?.length ? gatherer.addContent("stdin", "stdin", contentOf(stdin)) : "is empty";
    if (problem) problems.push(`${name === STDIN ? "Standard input" : name || '""'} ${problem}.`);
  }
  if (problems.length === 0) return;
  const pipes = scope.root === undefined ? " Pass a pipe's output as -." : "";
  throw badMaterial(problems.join("\n"), `Name text files, folders or globs; paths start at ${scope.base}.${pipes}`);
}

/** Reads and masks everything that a request names. Whatever is wrong is a UsageError, raised before anything is sent. */
export async function gatherMaterial(input: MaterialInput, host: Host): Promise<Material> {
  const real = (path: string): string => realPathOf(resolve(host.cwd, path));
  const scope: Scope = {
    host,
    base: resolve(host.cwd, input.base ?? "."),
    root: input.root === undefined ? undefined : real(input.root),
    forbidden: input.forbidden.map(real),
    baselineSha256: input.baselineSha256,
    collection: new Collection(input.budget, input.mask),
  };
  await addFiles(input, scope);
  if (input.diff !== undefined) await (await import("./diff.js")).addDiff(input.diff, scope);
  return scope.collection.finish();
}
