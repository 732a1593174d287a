import { statSync } from "node:fs";
import { readErrorMessage, UsageError } from "../base/errors.js";
import type { Host } from "../base/host.js";
import { EmptyChangeError } from "../material/collection.js";
import { createMasker } from "../privacy/secrets.js";
import { maskedCopy } from "../runs/journal-masking.js";
import type { DueEvent } from "./due.js";
import { removeDeliveries } from "./inbox.js";
import { summariseRun } from "./outcome.js";
import { countRunsToday, formatLocalDay } from "./schedule.js";
import type { Firing, Routine, RoutineState } from "./schema.js";
import { writeState } from "./store.js";
import { prepareTurn } from "./thread-turn.js";
import type { TableRunner, Work } from "./work.js";

const KEPT_FIRINGS = 20;

export interface Occasion {
  folder: string;
  routine: Routine;
  state: RoutineState;
  event: DueEvent;
  /** It works in the routine's folder. */
  host: Host;
}

export function describeError(error: unknown): NonNullable<Firing["error"]> {
  return { message: readErrorMessage(error), hint: error instanceof UsageError ? error.hint : undefined };
}

async function prepareWork({ routine, event, host }: Occasion, tables: TableRunner): Promise<Work> {
  const { name, task, cwd } = routine;
  if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory())
    throw new UsageError("not_found", `Its folder, ${cwd}, is gone.`, "Restore the folder, or remove the routine.");
  if (task.kind === "thread") return prepareTurn(routine, task, event.text, host);
  const plan = await tables.plan(task, { name, event: event.text }, host);
  return {
    ids: { run_id: plan.header.id },
    run: async (_, signal) => summariseRun(await tables.run(plan, host, signal)),
  };
}

/**
 * Call it with the routine's lock held. The event is recorded as handled before anything is sent, so a kill can cost
 * its run but never repeat it. An event that cannot start stays due.
 */
export async function fire(occasion: Occasion, tables: TableRunner, signal: AbortSignal): Promise<Firing> {
  const { folder, routine, state, event, host } = occasion;
  const now = new Date();
  const begun = { started_at: now.toISOString(), cause: event.cause };
  // A fault that lasts would otherwise push out the whole history.
  const earlier = state.firings.filter(({ status }, nth) => nth > 0 || status !== "blocked");
  const save = (given: Firing, changes: Partial<RoutineState>): Firing => {
    const firing = maskedCopy(given, createMasker(host.env));
    writeState(folder, { ...state, ...changes, firings: [firing, ...earlier].slice(0, KEPT_FIRINGS) });
    removeDeliveries(folder, changes.deliveries);
    return firing;
  };

  let work: Work;
  try {
    work = await prepareWork(occasion, tables);
    if (signal.aborted) throw new Error("The sweep was stopped before it began.");
  } catch (error) {
    if (!(error instanceof EmptyChangeError))
      return save({ ...begun, status: "blocked", error: describeError(error) }, {});
    return save({ ...begun, status: "skipped", error: { message: error.message } }, event.handled);
  }

  const spent = { day: formatLocalDay(now, routine.time_zone), runs: countRunsToday(routine, state, now) + 1 };
  const claim = { ...event.handled, spent };
  const firing = save({ ...begun, status: "running", ...work.ids }, claim);
  const outcome = await work
    .run(firing, signal)
    .catch((error: unknown) => ({ status: "failed" as const, run_id: undefined, error: describeError(error) }));
  return save({ ...firing, ...outcome }, claim);
}
