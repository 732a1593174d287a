import type { Dirent } from "node:fs";
import { opendir } from "node:fs/promises";
import { join } from "node:path";
import type { IgnoreRules, IgnoreTest } from "./ignore/rules.js";

export interface WalkEntry {
  path: string;
  /** From the folder where the walk began, with forward slashes. */
  route: string;
  isFolder: boolean;
  /** Anything but `file` was passed over: links are never followed, and `special` is a pipe, socket or device. */
  kind: "file" | "ignored" | "link" | "special" | "unreadable";
}

export interface WalkOptions {
  /** Asked about each folder below the start; one that is refused is neither entered nor reported. */
  enter?(route: string, path: string): boolean;
  /** Those of the folder where the walk begins. */
  rules: IgnoreRules;
  signal?: AbortSignal | undefined;
}

/** Sorting needs a whole listing in memory, so a folder with more entries than this is sorted in batches. */
const BATCH = 20_000;

async function* listing(folder: string): AsyncGenerator<Dirent> {
  const byName = (a: Dirent, b: Dirent): number => (a.name < b.name ? -1 : 1);
  const batch: Dirent[] = [];
  for await (const entry of await opendir(folder, { bufferSize: 256 })) {
    if (batch.push(entry) === BATCH) yield* batch.splice(0).sort(byName);
  }
  yield* batch.sort(byName);
}

/** git says nothing of a folder that is empty or that it cannot open, though neither is ignored. */
async function hasEntries(folder: string): Promise<boolean> {
  for await (const _entry of await opendir(folder).catch(() => [])) return true;
  return false;
}

async function* walkBelow(
  folder: string,
  folderRoute: string,
  isIgnored: IgnoreTest,
  options: WalkOptions,
): AsyncGenerator<WalkEntry> {
  try {
    for await (const entry of listing(folder)) {
      options.signal?.throwIfAborted();
      const path = join(folder, entry.name);
      const route = folderRoute ? `${folderRoute}/${entry.name}` : entry.name;
      const isFolder = entry.isDirectory();
      if (entry.name === ".git" || (isFolder && options.enter?.(route, path) === false)) continue;
      if (!isFolder && !entry.isFile()) {
        yield { path, route, isFolder, kind: entry.isSymbolicLink() ? "link" : "special" };
      } else if (isIgnored(path, isFolder) && (!isFolder || (await hasEntries(path)))) {
        yield { path, route, isFolder, kind: "ignored" };
      } else if (isFolder) {
        const rules = await options.rules.enter(path);
        const test = rules === options.rules ? isIgnored : await rules.prepareWalk(path);
        yield* walkBelow(path, route, test, { ...options, rules });
      } else yield { path, route, isFolder, kind: "file" };
    }
  } catch (error) {
    if (!(error instanceof Error && "syscall" in error)) throw error;
    yield { path: folder, route: folderRoute, isFolder: true, kind: "unreadable" };
  }
}

/** Everything below a folder, in name order and lazily, so the caller decides when it has seen enough. */
export async function* walk(folder: string, options: WalkOptions): AsyncGenerator<WalkEntry> {
  yield* walkBelow(folder, "", await options.rules.prepareWalk(folder), options);
}
