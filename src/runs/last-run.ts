import { UsageError } from "../base/errors.js";
import type { Hint } from "../base/hint.js";
import type { Host } from "../base/host.js";
import { parseJson } from "../base/json.js";
import { findRepository } from "../base/repository.js";
import type { RunHeader } from "./header.js";
import { journalEntrySchema } from "./journal.js";
import { peekHeader, readFirstLine } from "./journal-start.js";
import { runFolder, runsFolder } from "./paths.js";
import { listRunIds, resolveRunId } from "./run-id.js";
import { readRun } from "./run-reader.js";

/** The runs that a command can apply to. */
export interface RunTarget {
  /** What such a run is called: "consultation". */
  noun: string;
  /** How to get one, when there is none. */
  hint: Hint;
  /** Runs of other kinds are passed over almost for free. */
  kinds: readonly RunHeader["kind"][];
  /** It gets the header alone, so that passing over a run costs one line of its journal. */
  appliesTo?(header: RunHeader): boolean;
}

export interface ChosenRun {
  id: string;
  /** For the user, when `last` chose a run from another repository. */
  notice?: string | undefined;
}

function readHeader(folder: string): RunHeader | undefined {
  const line = readFirstLine(folder);
  if (line === undefined) return undefined;
  const entry = journalEntrySchema.safeParse(parseJson(line)).data;
  // A damaged or newer run may be the one meant, so it is not passed over: reading all of it reports the fault.
  return entry?.type === "run_started" ? entry.run : readRun(folder).header;
}

/** The run that started last among those that the target accepts. A routine's runs are seen only by that routine. */
export function findLastRun(
  host: Host,
  { kinds, appliesTo = () => true }: Pick<RunTarget, "kinds" | "appliesTo">,
  routine?: string,
): { id: string; header: RunHeader } | undefined {
  for (const id of listRunIds(host).reverse()) {
    const folder = runFolder(host, id);
    const seen = peekHeader(folder);
    if (seen && (!kinds.some((wanted) => wanted === seen.kind) || seen.isRoutine !== (routine !== undefined))) continue;
    const header = readHeader(folder);
    if (header && kinds.includes(header.kind) && header.routine === routine && appliesTo(header)) return { id, header };
  }
  return undefined;
}

/** Resolves `last` to the last run that a command can apply to. An id is taken as it is given. */
export function chooseRun(reference: string, target: RunTarget, host: Host): ChosenRun {
  if (reference !== "last") return { id: resolveRunId(host, reference) };
  const last = findLastRun(host, target);
  if (!last) throw new UsageError("not_found", `There is no ${target.noun} in ${runsFolder(host)}.`, target.hint);
  const { id, header } = last;
  if (header.repository === undefined || header.repository === findRepository(host.cwd)) return { id };
  return { id, notice: `The last ${target.noun}, ${id}, is from another repository: ${header.repository}` };
}
