import { statSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { UsageError } from "../base/errors.js";
import { expandHome } from "../base/home.js";
import type { Host } from "../base/host.js";
import { stateFolder } from "../base/state-folder.js";
import { type Glob, parseGlob } from "../material/glob.js";
import { openIgnoreRules } from "../material/ignore/rules.js";
import { isWithin, resolveRealPath, shownPath } from "../material/paths.js";
import { readTextFile } from "../material/text-file.js";
import { walk } from "../material/walk.js";
import { createMasker } from "../privacy/secrets.js";

const MAX_FILES = 500;
const MAX_CONTENT_BYTES = 16_384;

export interface WatchedFile {
  path: string;
  mtimeMs: number;
  isIgnored: boolean;
}

async function* listMatches(glob: Glob, host: Host): AsyncGenerator<Omit<WatchedFile, "mtimeMs">> {
  const folder = resolveRealPath(glob.folder);
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return;
  const state = resolveRealPath(stateFolder(host));
  const enter = (route: string, path: string): boolean => glob.mayMatchBelow(route) && !isWithin(state, path);
  for await (const entry of walk(folder, { enter, rules: await openIgnoreRules(folder, { host }, host.cwd) })) {
    const { path, route, kind, isFolder } = entry;
    if (!isFolder && (kind === "file" || kind === "ignored") && glob.matches(route))
      yield { path, isIgnored: kind === "ignored" };
  }
}

/** The files that a glob, a folder or a file's name stands for now, the oldest first. */
export async function listWatchedFiles(pattern: string, host: Host): Promise<WatchedFile[]> {
  const expanded = expandHome(pattern, host);
  const named = resolveRealPath(resolve(host.cwd, expanded));
  const isFolder = statSync(named, { throwIfNoEntry: false })?.isDirectory();
  const glob = parseGlob(isFolder ? `${named}/` : expanded, host.cwd);
  // Each run writes there, so it would fire for ever.
  if (isWithin(resolveRealPath(stateFolder(host)), resolveRealPath(glob?.folder ?? named)))
    throw new UsageError("refused", `${pattern} is in SuperBrain's own state folder.`, "Watch another folder.");

  const files: WatchedFile[] = [];
  for await (const match of glob ? listMatches(glob, host) : [{ path: named, isIgnored: false }]) {
    const stats = statSync(match.path, { throwIfNoEntry: false });
    if (stats?.isFile() && files.push({ ...match, mtimeMs: stats.mtimeMs }) > MAX_FILES)
      throw new UsageError("refused", `${pattern} matches more than ${MAX_FILES} files.`, "Use a narrower glob.");
  }
  return files.sort((a, b) => a.mtimeMs - b.mtimeMs);
}

async function readContents({ path, isIgnored }: WatchedFile): Promise<{ contents?: string; left_out?: string }> {
  if (isIgnored) return { left_out: "git ignores the file" };
  const content = await readTextFile(path, MAX_CONTENT_BYTES);
  if (content.kind === "text") return { contents: content.text };
  if (content.kind === "unreadable") return { left_out: `the file ${content.why}` };
  return { left_out: content.kind === "binary" ? "the file is binary" : "the file is larger than 16 KiB" };
}

/** `payload` is for filters, and `text` for models. */
export async function describeFileEvent(
  file: WatchedFile,
  change: "created" | "modified",
  host: Host,
): Promise<{ cause: string; payload: object; text: string }> {
  const path = shownPath(file.path, host);
  const { contents, left_out } = await readContents(file);
  const mtime = new Date(file.mtimeMs).toISOString();
  const facts = { path, name: basename(path), dir: dirname(path), mtime, change, contents_left_out: left_out };
  // Masked here, where the kind of file is known.
  const masked = contents === undefined ? "" : `\n\n${createMasker(host.env)(contents, { path }).text}`;
  return { cause: `file ${path}`, payload: { ...facts, contents }, text: JSON.stringify(facts) + masked };
}
