import { lstatSync } from "node:fs";
import { join } from "node:path";
import { grouped } from "../../base/text.js";
import { badMaterial, SMALLER_DIFF_HINT } from "../collection.js";
import type { Git } from "../git.js";
import { type FilePatch, parsePatch } from "./patch.js";
import type { Comparison } from "./revisions.js";

/** A changed path, before any of its content has been read. */
export interface DiffEntry {
  path: string;
  oldPath: string | undefined;
  oldId: string;
  newId: string;
  isSubmodule: boolean;
  isUnmerged: boolean;
  isBinary: boolean;
}

/** A larger file is read as hunks only. */
export const MAX_WHOLE_FILE_BYTES = 4_000_000;
const MAX_TOTAL_BYTES = 200_000_000;
/** Windows allows a command line 32,767 characters. */
const MAX_PATHSPEC_CHARS = 24_000;
const MAX_BATCH_BYTES = 24_000_000;
const SUBMODULE_MODE = "160000";
const DIFF_OPTIONS = ["-r", "-M", "--full-index", "--no-ext-diff", "--no-textconv", "--ignore-submodules=dirty"];

function buildCommand({ from, to }: Comparison, options: string[], pathspecs: string[]): string[] {
  const common = [...DIFF_OPTIONS, ...options, from];
  if (typeof to === "object") return ["diff-tree", ...common, to.commit, "--", ...pathspecs];
  const staged = to === "staged" ? ["--cached", "--ita-invisible-in-index"] : [];
  return ["diff-index", ...staged, ...common, "--", ...pathspecs];
}

export function listNames({ path, oldPath }: { path: string; oldPath?: string | undefined }): string[] {
  return oldPath === undefined ? [path] : [oldPath, path];
}

/** The raw listing includes files that were only touched. The line counts, which follow it, leave those out. */
export async function listEntries(git: Git, comparison: Comparison, pathspecs: string[]): Promise<DiffEntry[]> {
  const output = await git.run(buildCommand(comparison, ["--raw", "--numstat", "--no-abbrev", "-z"], pathspecs));
  const fields = output.split("\0").reverse();
  const next = (): string => fields.pop() ?? "";
  const entries: Omit<DiffEntry, "isBinary">[] = [];
  const addedLines = new Map<string, string>();
  for (let field = next(); field; field = next()) {
    if (field.startsWith(":")) {
      const [oldMode, newMode, oldId = "", newId = "", status = ""] = field.slice(1).split(" ");
      const oldPath = status.startsWith("R") ? next() : undefined;
      const isSubmodule = oldMode === SUBMODULE_MODE && newMode === SUBMODULE_MODE;
      entries.push({ path: next(), oldPath, oldId, newId, isSubmodule, isUnmerged: status === "U" });
    } else {
      const [, added = "", path] = /^(\S+)\t\S+\t(.*)$/s.exec(field) ?? [];
      // A rename's two names follow as fields of their own.
      if (!path) next();
      addedLines.set(path || next(), added);
    }
  }
  return entries
    .filter(({ path, isUnmerged }) => isUnmerged || addedLines.has(path))
    .map((entry) => ({ ...entry, isBinary: addedLines.get(entry.path) === "-" }));
}

/** The checked-out and the empty submodules alike, with the commit that the index holds for each. */
export async function listSubmodules(git: Git, pathspecs: string[]): Promise<Map<string, string>> {
  const listing = await git.run(["ls-files", "--stage", "-z", "--", ...pathspecs]);
  const links = listing.split("\0").filter((line) => line.startsWith(SUBMODULE_MODE));
  return new Map(links.map((line) => [line.slice(line.indexOf("\t") + 1), line.split(" ")[1] ?? ""]));
}

export async function measureBlobs(git: Git, ids: string[]): Promise<Map<string, number>> {
  const listing = await git.run(["cat-file", "--batch-check"], ids.join("\n"));
  return new Map([...listing.matchAll(/^(\w+) blob (\d+)$/gm)].map(([, id = "", size]) => [id, Number(size)]));
}

/** Items in their order, in groups whose summed weights stay within each limit. */
function groupWithin<Item>(items: Item[], limits: [weigh: (item: Item) => number, limit: number][]): Item[][] {
  const groups: Item[][] = [];
  let sums: number[] = [];
  for (const item of items) {
    sums = limits.map(([weigh], index) => (sums[index] ?? 0) + weigh(item));
    if (groups.length === 0 || limits.some(([, limit], index) => (sums[index] ?? 0) > limit)) {
      groups.push([]);
      sums = limits.map(([weigh]) => weigh(item));
    }
    groups.at(-1)?.push(item);
  }
  return groups;
}

export async function* readBlobs(git: Git, sizes: [id: string, size: number][]): AsyncGenerator<[string, Buffer]> {
  for (const batch of groupWithin(sizes, [[([, size]) => size, MAX_BATCH_BYTES]])) {
    const output = await git.runForBytes(["cat-file", "--batch"], batch.map(([id]) => id).join("\n"));
    let offset = 0;
    for (const [id, size] of batch) {
      const start = output.indexOf("\n", offset) + 1;
      yield [id, output.subarray(start, start + size)];
      offset = start + size + 1;
    }
  }
}

function measureWorkingFile(git: Git, path: string): number {
  try {
    return lstatSync(join(git.top, path)).size;
  } catch {
    return 0;
  }
}

/**
 * The entries' patches, with each whole file as the context unless it is too large. Git compares them, so its filters
 * and line-ending rules apply. One process serves hundreds of files.
 */
export async function* readPatches(
  git: Git,
  comparison: Comparison,
  entries: DiffEntry[],
): AsyncGenerator<{ patch: FilePatch; isWhole: boolean }> {
  const ids = entries.flatMap(({ oldId, newId }) => [oldId, newId]);
  const blobSizes = await measureBlobs(git, ids);
  const sized = entries.map((entry) => {
    const newSize =
      blobSizes.get(entry.newId) ?? (comparison.to === "working" ? measureWorkingFile(git, entry.path) : 0);
    const sizes = entry.isBinary ? [0] : [blobSizes.get(entry.oldId) ?? 0, newSize];
    const isWhole = Math.max(...sizes) <= MAX_WHOLE_FILE_BYTES;
    return { names: listNames(entry), isWhole, bytes: sizes.reduce((sum, size) => sum + size) };
  });
  if (sized.reduce((sum, { isWhole, bytes }) => sum + (isWhole ? bytes : 0), 0) > MAX_TOTAL_BYTES) {
    const message = `The changed files, old and new, come to more than ${grouped(MAX_TOTAL_BYTES)} bytes.`;
    throw badMaterial(message, SMALLER_DIFF_HINT);
  }
  for (const isWhole of [true, false]) {
    const batches = groupWithin(
      sized.filter((entry) => entry.isWhole === isWhole),
      [
        [({ names }) => names.join(" ").length + 3, MAX_PATHSPEC_CHARS],
        [({ bytes }) => bytes, MAX_BATCH_BYTES],
      ],
    );
    const options = ["-p", `-U${isWhole ? MAX_WHOLE_FILE_BYTES : 3}`];
    for (const batch of batches) {
      const names = new Set(batch.flatMap((entry) => entry.names));
      for (const patch of parsePatch(await git.runForBytes(buildCommand(comparison, options, [...names])))) {
        // A name also matches the files in a folder that has taken its place.
        if (listNames(patch).every((name) => names.has(name))) yield { patch, isWhole };
      }
    }
  }
}
