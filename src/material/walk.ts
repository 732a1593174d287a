import type { Dirent } from "node:fs";
import { opendir } from "node:fs/promises";
import { join } from "node:path";
import { type IgnoreRules, isIgnored, rulesAt, rulesInside } from "./ignore-rules.js";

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
  /** Outside a repository, the outermost folder whose .gitignore counts. */
  top?: string;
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

async function* walkBelow(
  folder: string,
  folderRoute: string,
  rules: IgnoreRules,
  options: WalkOptions,
): AsyncGenerator<WalkEntry> {
  try {
    for await (const entry of listing(folder)) {
      options.signal?.throwIfAborted();
      const path = join(folder, entry.name);
      const route = folderRoute ? `${folderRoute}/${entry.name}` : entry.name;
      const isFolder = entry.isDirectory();
      if (entry.name === ".git" || (isFolder && options.enter?.(route, path) === false)) continue;
      if (isIgnored(rules, path, isFolder)) yield { path, route, isFolder, kind: "ignored" };
      else if (isFolder) yield* walkBelow(path, route, await rulesInside(rules, path), options);
      else yield { path, route, isFolder, kind: entry.isFile() ? "file" : entry.isSymbolicLink() ? "link" : "special" };
    }
  } catch (error) {
    if (!(error instanceof Error && "syscall" in error)) throw error;
    yield { path: folder, route: folderRoute, isFolder: true, kind: "unreadable" };
  }
}

/**
 * Everything below a folder, in name order and lazily, so the caller decides when it has seen enough.
 * The folder itself is entered even when it is ignored: whoever names it means it.
 */
export async function* walk(folder: string, options: WalkOptions = {}): AsyncGenerator<WalkEntry> {
  yield* walkBelow(folder, "", await rulesAt(folder, options.top), options);
}
