import { statSync } from "node:fs";
import { resolve } from "node:path";
import { type Glob, parseGlob } from "../../material/glob.js";
import { type WalkEntry, walk } from "../../material/walk.js";
import type { Workspace } from "../../material/workspace.js";
import { timeBoxed } from "../../process/time-boxed.js";

/** Each time box starts a thread, which costs more than matching one name does. */
const NAMES_AT_ONCE = 200;

async function* below(workspace: Workspace, glob: Glob, signal: AbortSignal): AsyncGenerator<string> {
  const batch: WalkEntry[] = [];
  const matched = (): string[] =>
    timeBoxed(() => batch.splice(0).flatMap(({ route, path }) => (glob.matches(route) ? path : [])));
  const enter = (route: string, path: string): boolean =>
    !workspace.isForbidden(path) && timeBoxed(() => glob.mayMatchBelow(route));
  const folder = await workspace.locate(glob.folder);
  for await (const entry of walk(folder, { enter, rules: await workspace.openRules(folder), signal })) {
    if (entry.kind !== "file" || workspace.isForbidden(entry.path)) continue;
    if (batch.push(entry) === NAMES_AT_ONCE) yield* matched();
  }
  yield* matched();
}

/** The real paths of the files that match a glob from `start`, in name order. Links are not followed. */
export async function* findFiles(
  workspace: Workspace,
  start: string,
  pattern: string,
  signal: AbortSignal,
): AsyncGenerator<string> {
  const base = await workspace.locate(start);
  const stats = statSync(base, { throwIfNoEntry: false });
  if (!stats) throw new Error(`${start} does not exist.`);
  if (!stats.isDirectory()) return yield base;
  const glob = timeBoxed(() => parseGlob(pattern, base));
  if (glob) return yield* below(workspace, glob, signal);
  const named = await workspace.locate(resolve(base, pattern));
  if (statSync(named, { throwIfNoEntry: false })) yield* findFiles(workspace, named, "**", signal);
}
