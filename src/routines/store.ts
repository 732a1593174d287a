import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { readErrno, readErrorMessage, UsageError } from "../base/errors.js";
import type { Host } from "../base/host.js";
import { nearest } from "../base/nearest.js";
import { stateFolder } from "../base/state-folder.js";
import { clip } from "../base/text.js";
import { writeAtomically } from "../runs/private-file.js";
import {
  ROUTINES_VERSION,
  type Routine,
  type RoutineState,
  routineNameSchema,
  routineSchema,
  stateSchema,
} from "./schema.js";

const DEFINITION = "routine.json";
const STATE = "state.json";

export function routinesFolder(host: Host): string {
  return join(stateFolder(host), "routines");
}

export function routineFolder(host: Host, name: string): string {
  return join(routinesFolder(host), name);
}

export function storageError(action: string, error: unknown): UsageError {
  const hint = "Check that folder and its free space, or set SUPERBRAIN_HOME.";
  return new UsageError("storage", `Cannot ${action}: ${readErrorMessage(error)}`, hint, { cause: error });
}

export function listFolder(folder: string): string[] {
  try {
    return readdirSync(folder).sort();
  } catch (error) {
    if (readErrno(error) === "ENOENT") return [];
    throw storageError("read the routines", error);
  }
}

export function listRoutineNames(host: Host): string[] {
  return listFolder(routinesFolder(host)).filter((name) => routineNameSchema.safeParse(name).success);
}

export function readStored<Schema extends z.ZodType>(path: string, schema: Schema): z.output<Schema> {
  try {
    const value: unknown = JSON.parse(readFileSync(path, "utf8"));
    const { version } = z.object({ version: z.number() }).parse(value);
    if (version <= ROUTINES_VERSION) return schema.parse(value);
  } catch (error) {
    const reason = readErrno(error) === undefined ? "it is damaged" : readErrorMessage(error);
    throw new UsageError("storage", `Cannot read ${path}: ${reason}.`, "Remove the routine, and add it again.");
  }
  throw new UsageError("unsupported", `${path} is from a later SuperBrain.`, "Upgrade SuperBrain to use it.");
}

export function writeStored(path: string, value: object): void {
  try {
    writeAtomically(path, `${JSON.stringify({ version: ROUTINES_VERSION, ...value }, null, 2)}\n`);
  } catch (error) {
    throw storageError("save the routine", error);
  }
}

/** The folder of a routine that exists. */
export function findRoutineFolder(name: string, host: Host): string {
  const folder = routineFolder(host, name);
  if (routineNameSchema.safeParse(name).success && existsSync(folder)) return folder;
  const similar = nearest(name, listRoutineNames(host));
  const hint = similar ? `Did you mean "${similar}"?` : "superbrain routine list shows them all.";
  throw new UsageError("not_found", `No routine is called "${clip(name, 80)}".`, hint);
}

export function readRoutine(folder: string): Routine {
  return readStored(join(folder, DEFINITION), routineSchema);
}

export function writeRoutine(folder: string, routine: Routine): void {
  writeStored(join(folder, DEFINITION), routine);
}

export function readState(folder: string): RoutineState {
  return readStored(join(folder, STATE), stateSchema);
}

export function writeState(folder: string, state: RoutineState): void {
  writeStored(join(folder, STATE), state);
}
