import { existsSync, readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { readErrno } from "../base/errors.js";
import { PRIVATE_FILE } from "../base/state-folder.js";
import { isAlive, pidScope, readProcessStat } from "../process/identity.js";

// Each holder of a folder creates the next of owner.1, owner.2, ... and no recent one is deleted. Only one process can
// create a given name, so two that both find the last holder dead cannot both take its place.

const ownerSchema = z.lazy(() =>
  z.union([
    z.object({
      version: z.number(),
      pid: z.number().int().positive(),
      scope: z.string(),
      started: z.string().optional(),
    }),
    z.object({ released: z.literal(true), fault: z.string().optional() }),
  ]),
);

const HEARTBEAT_MS = 2000;
/** For a holder whose process we cannot see, or whose file is still being written. */
const SILENCE_LIMIT_MS = 15_000;
/** For a holder whose id is in use, where the system cannot say whether by the same process. */
const SUSPENSION_LIMIT_MS = 600_000;

export interface Lock {
  /** Whether another process has asked this holder to stop. */
  stopRequested(): boolean;
  /** `fault` says why the holder could not finish its writing. */
  release(fault?: string): void;
}

function lastGeneration(folder: string): number {
  return Math.max(0, ...readdirSync(folder).map((name) => Number(/^owner\.(\d+)$/.exec(name)?.[1] ?? 0)));
}

function readOwner(path: string): z.infer<typeof ownerSchema> | undefined {
  try {
    return ownerSchema.parse(JSON.parse(readFileSync(path, "utf8")));
  } catch {
    return undefined;
  }
}

function isHeld(folder: string, generation: number): boolean {
  if (generation === 0) return false;
  const path = join(folder, `owner.${generation}`);
  const owner = readOwner(path);
  if (owner && "released" in owner) return false;
  const silence = Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0);
  if (owner?.scope !== pidScope()) return silence < SILENCE_LIMIT_MS;
  if (!isAlive(owner.pid)) return false;
  return owner.started === undefined
    ? silence < SUSPENSION_LIMIT_MS
    : owner.started === readProcessStat(owner.pid)?.started;
}

export function isLocked(folder: string): boolean {
  return isHeld(folder, lastGeneration(folder));
}

/** Why the last holder could not finish its writing, if it said. */
export function readStorageFault(folder: string): string | undefined {
  const owner = readOwner(join(folder, `owner.${lastGeneration(folder)}`));
  return owner && "released" in owner ? owner.fault : undefined;
}

/** A file rather than a signal: the holder may be on Windows, in another sandbox, or a server with other runs. */
export function requestStop(folder: string): void {
  writeFileSync(join(folder, `stop.${lastGeneration(folder)}`), "", { mode: PRIVATE_FILE });
}

function ignoringFailure(action: () => void): void {
  try {
    action();
  } catch {
    // The disk is full or the folder is gone; readers then go by whether our process lives.
  }
}

/** For a folder that is locked again and again. Call it while holding the lock. */
export function forgetOldHolders(folder: string): void {
  // A process would have to stall between two system calls for this many holders to take a name that is freed here.
  const KEPT = 100;
  ignoringFailure(() => rmSync(join(folder, `owner.${lastGeneration(folder) - KEPT}`), { force: true }));
}

/** Makes this process the folder's one writer, or returns undefined while another holds it. */
export function acquireLock(folder: string): Lock | undefined {
  const last = lastGeneration(folder);
  if (isHeld(folder, last)) return undefined;
  const path = join(folder, `owner.${last + 1}`);
  const owner = JSON.stringify({
    version: 1,
    pid: process.pid,
    scope: pidScope(),
    started: readProcessStat(process.pid)?.started,
  });
  try {
    writeFileSync(path, owner, { flag: "wx", mode: PRIVATE_FILE });
  } catch (error) {
    if (readErrno(error) === "EEXIST") return undefined;
    throw error;
  }
  const heartbeat = setInterval(
    () => ignoringFailure(() => utimesSync(path, new Date(), new Date())),
    HEARTBEAT_MS,
  ).unref();
  return {
    stopRequested: () => existsSync(join(folder, `stop.${last + 1}`)),
    release(fault) {
      clearInterval(heartbeat);
      // Overwritten in place, which needs no new space on a full disk.
      const released = JSON.stringify({ version: 1, released: true, fault: fault?.slice(0, 200) });
      ignoringFailure(() => writeFileSync(path, released.padEnd(owner.length), { flag: "r+" }));
    },
  };
}
