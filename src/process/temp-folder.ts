// Loading node:fs/promises would add a millisecond or two to every consultation.
import { lstat, readdir, rmdir, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { promisify } from "node:util";
import tmp from "tmp";
import type { Environment } from "../base/host.js";
import { isAlive, pidScope } from "./identity.js";
import { guard } from "./watchdog.js";

export interface TempFolder {
  readonly path: string;
  remove(): void;
  /** While a journal is being flushed, removing a folder can take long enough to hold up a round. */
  removeInBackground(): Promise<void>;
}

/** The long ending is tmp's. A thread seat's folder, and any of 0.1.0, has the short one. */
const NAME = /^superbrain-seat-(\d+)-([a-zA-Z\d]*)-(?:\d+-[a-zA-Z\d]{12}|[a-zA-Z\d]{6})$/;
/** Whether a folder from another sandbox is in use can only be told from its age. */
const FOREIGN_STALE_MS = 24 * 3600 * 1000;

function findTempRoot(env: Environment): string {
  return env.TMPDIR || tmpdir();
}

export function isTempFolder(path: string): boolean {
  return NAME.test(basename(path));
}

export function removeTempFolder(path: string): void {
  try {
    if (isTempFolder(path)) rmSync(path, { recursive: true, force: true, maxRetries: 2 });
  } catch {
    // A later start sweeps it.
  }
}

/** A new, empty, private folder. The name records its owner, for the sweep. */
export function createTempFolder(env: Environment): TempFolder {
  const prefix = `superbrain-seat-${process.pid}-${pidScope()}`;
  const { name: path } = tmp.dirSync({ tmpdir: findTempRoot(env), prefix, keep: true, mode: 0o700 });
  const release = guard({ folder: path }, { canWait: true });
  const remove = (): void => {
    removeTempFolder(path);
    release();
  };
  return { path, remove, removeInBackground: () => promisify(rmdir)(path).then(release, remove) };
}

/** Removes the folders of processes that died together with their watchdog. */
export async function sweepTempFolders(env: Environment): Promise<void> {
  const root = findTempRoot(env);
  const ourScope = pidScope();
  for (const name of await promisify(readdir)(root).catch(() => [])) {
    const [, pid, scope] = NAME.exec(name) ?? [];
    if (pid === undefined || (scope === ourScope && isAlive(Number(pid)))) continue;
    const stats = await promisify(lstat)(join(root, name)).catch(() => undefined);
    if (!stats?.isDirectory() || stats.uid !== (process.getuid?.() ?? stats.uid)) continue;
    if (scope === ourScope || Date.now() - stats.mtimeMs > FOREIGN_STALE_MS) removeTempFolder(join(root, name));
  }
}
