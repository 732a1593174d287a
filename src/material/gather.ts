import { resolve } from "node:path";
import { loadEncoding } from "../base/decode.js";
import type { Host } from "../base/host.js";
import type { Masker } from "../privacy/secrets.js";
import { type Budget, badMaterial, Collection } from "./collection.js";
import { FileGatherer } from "./files.js";
import type { Material } from "./material.js";
import { realPathOf } from "./paths.js";
import { namesStdin } from "./read/line-range.js";
import type { Scope } from "./scope.js";

export interface MaterialInput {
  /** Files, folders, globs, and "-" for `stdin`. */
  files: string[];
  /** True for the working changes, or a revision or range. */
  diff?: string | true;
  stdin?: Buffer | AsyncIterable<Buffer>;
  /** Of the files that have no byte order mark; UTF-8 by default. */
  encoding?: string | undefined;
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

async function addFiles({ files, stdin }: MaterialInput, scope: Scope): Promise<void> {
  const gatherer = new FileGatherer(scope, stdin);
  const problems: string[] = [];
  for (const name of new Set(files)) {
    const problem = name ? await gatherer.addEntry(name) : "is not a name";
    if (problem) problems.push(`${namesStdin(name) ? "Standard input" : name || '""'} ${problem}.`);
  }
  if (problems.length === 0) return;
  throw badMaterial(problems.join("\n"), `Name text files, folders or globs; paths start at ${scope.base}.`);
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
    encoding: input.encoding === undefined ? undefined : await loadEncoding(input.encoding),
    mask: input.mask,
    collection: new Collection(input.budget, input.mask),
  };
  await addFiles(input, scope);
  if (input.diff !== undefined) await (await import("./diff.js")).addDiff(input.diff, scope);
  return scope.collection.finish();
}
