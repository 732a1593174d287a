import { existsSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { UsageError } from "../base/errors.js";
import type { Host } from "../base/host.js";
import { checked, wrapValue } from "../config/check.js";
import { createMasker } from "../privacy/secrets.js";
import { maskedCopy } from "../runs/journal-masking.js";
import { acquireLock } from "../runs/lock.js";
import { makePrivateFolder } from "../runs/private-file.js";
import { parseFilter } from "./filters.js";
import { makeInbox } from "./inbox.js";
import { enterRoutine } from "./routine-host.js";
import { findFirstTime } from "./schedule.js";
import { type Routine, type RoutineState, routineNameSchema } from "./schema.js";
import {
  findRoutineFolder,
  readRoutine,
  readState,
  routineFolder,
  routinesFolder,
  storageError,
  writeRoutine,
  writeState,
} from "./store.js";
import { listWatchedFiles } from "./watched-files.js";

/** What happened before a routine was added or enabled does not fire it. */
async function noteStart(routine: Routine, host: Host): Promise<Partial<RoutineState>> {
  const { trigger } = routine;
  if (trigger.type !== "file") return { next_at: (await findFirstTime(routine, new Date()))?.toISOString() };
  const files = await listWatchedFiles(trigger.glob, enterRoutine(routine, host));
  return { files: files.map(({ path, mtimeMs }) => [path, mtimeMs]) };
}

/** No listing takes it for a routine, since its name starts with a dot. */
function makeScratchFolder(host: Host): string {
  makePrivateFolder(routinesFolder(host));
  return mkdtempSync(join(routinesFolder(host), ".scratch-"));
}

/** Returns warnings. The routine appears whole or not at all. */
export async function addRoutine(given: Omit<Routine, "enabled" | "created_at">, host: Host): Promise<string[]> {
  const name = checked(routineNameSchema, wrapValue(given.name, "The routine's name", "bad_usage"));
  for (const filter of given.filters) parseFilter(filter);
  const task = maskedCopy(given.task, createMasker(host.env));
  const routine = { ...given, task, enabled: true, created_at: new Date().toISOString() };
  const state = { ...(await noteStart(routine, host)), firings: [] };
  const folder = routineFolder(host, name);
  let draft: string | undefined;
  try {
    draft = makeScratchFolder(host);
    makeInbox(draft);
    writeRoutine(draft, routine);
    writeState(draft, state);
    renameSync(draft, folder);
  } catch (error) {
    if (draft) rmSync(draft, { recursive: true, force: true });
    if (!existsSync(folder)) throw error instanceof UsageError ? error : storageError("save the routine", error);
    const hint = `Choose another name, or first run: superbrain routine remove ${name}`;
    throw new UsageError("refused", `There is a routine called "${name}" already.`, hint);
  }
  const wasMasked = JSON.stringify(task) !== JSON.stringify(given.task);
  return wasMasked ? ["A secret in the prompt or the options was masked."] : [];
}

/** A run that has begun goes on. */
export async function setEnabled(name: string, enabled: boolean, host: Host): Promise<void> {
  const folder = findRoutineFolder(name, host);
  const routine = readRoutine(folder);
  if (routine.enabled === enabled) return;
  // If the run from before it was disabled still holds the lock, the routine goes on as if it had never stopped.
  const lock = enabled ? acquireLock(folder) : undefined;
  try {
    if (lock) writeState(folder, { ...readState(folder), ...(await noteStart(routine, host)) });
    writeRoutine(folder, { ...routine, enabled });
  } finally {
    lock?.release();
  }
}

/** Its runs and threads stay. It works on a routine that cannot be read, too. */
export function removeRoutine(name: string, host: Host): void {
  const folder = findRoutineFolder(name, host);
  const lock = acquireLock(folder);
  if (!lock) {
    const hint = "Disable it, then wait for its run or cancel that. superbrain routine show gives the run's id.";
    throw new UsageError("busy", `"${name}" is running.`, hint);
  }
  try {
    // Moved first, so that no sweep finds it with its lock deleted and its definition still there.
    const scratch = makeScratchFolder(host);
    renameSync(folder, join(scratch, name));
    rmSync(scratch, { recursive: true, force: true });
  } catch (error) {
    lock.release();
    throw storageError("remove the routine", error);
  }
}
