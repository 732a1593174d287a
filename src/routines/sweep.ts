import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import type { Host } from "../base/host.js";
import { counted } from "../base/text.js";
import { acquireLock, forgetOldHolders } from "../runs/lock.js";
import { cancelRun } from "../runs/stored-run.js";
import { type DueEvent, findDueEvent } from "./due.js";
import { describeError, fire, type Occasion } from "./fire.js";
import { settleFiring } from "./outcome.js";
import { enterRoutine } from "./routine-host.js";
import { countRunsToday } from "./schedule.js";
import type { Firing } from "./schema.js";
import { listRoutineNames, readRoutine, readState, routineFolder, writeState } from "./store.js";
import { explainBusyThread, isOverdue } from "./thread-turn.js";
import type { TableRunner } from "./work.js";

const WATCH_MS = 2000;
const RETRY_MS = 60_000;

/** `waiting`: it is due, but must not start now. */
type Waiting = { status: "waiting"; reason: "running" | "daily_cap" | "thread_busy"; message: string };
type FiringOutcome = Waiting | Firing | Pick<Firing, "status" | "error">;
export type SweepResult = { routine: string } & FiringOutcome;

export interface SweepOptions {
  /** By default, every routine. */
  names?: readonly string[] | undefined;
  /** Fires once, whether or not the routine is due or enabled. */
  now?: boolean | undefined;
  tables: TableRunner;
  signal: AbortSignal;
  onResult(result: SweepResult): void;
}

const STILL_RUNNING: Waiting = { status: "waiting", reason: "running", message: "Its last run has not ended." };
const BY_HAND: DueEvent = { cause: "--now", handled: {} };

async function findOccasion(folder: string, byHand: boolean, caller: Host): Promise<Occasion | undefined> {
  const routine = readRoutine(folder);
  if (!routine.enabled && !byHand) return undefined;
  const state = readState(folder);
  const host = enterRoutine(routine, caller);
  const event = byHand ? BY_HAND : await findDueEvent(folder, routine, state, host);
  return event && { folder, routine, state, event, host };
}

/** A thread's turn, and a run that was resumed, outlive the sweep that started them. */
async function findObstacle({ routine, state, host }: Occasion): Promise<Waiting | undefined> {
  const { task, max_per_day } = routine;
  const running = state.firings.find(({ status }) => status === "running");
  if (running) {
    if (task.kind === "thread" && running.run_id && isOverdue(running, task)) await cancelRun(running.run_id, host);
    return STILL_RUNNING;
  }
  if (countRunsToday(routine, state, new Date()) >= max_per_day)
    return { status: "waiting", reason: "daily_cap", message: `It has had its ${counted(max_per_day, "run")} today.` };
  const message = task.kind === "thread" && task.thread_id && explainBusyThread(task.thread_id, host);
  return message ? { status: "waiting", reason: "thread_busy", message } : undefined;
}

/** Handles one event. Undefined when there was nothing to fire. */
async function handleEvent(folder: string, options: SweepOptions, host: Host): Promise<FiringOutcome | undefined> {
  const byHand = options.now === true;
  // Looking first keeps an idle sweep from writing anything.
  if (!(await findOccasion(folder, byHand, host))) return undefined;
  const lock = acquireLock(folder);
  if (!lock) return STILL_RUNNING;
  try {
    forgetOldHolders(folder);
    const occasion = await findOccasion(folder, byHand, host);
    if (!occasion) return undefined;
    const { routine, state, event } = occasion;
    if (event.isFiltered) return void writeState(folder, { ...state, ...event.handled });
    state.firings = state.firings.map((firing) => settleFiring(routine.name, firing, host));
    return (await findObstacle(occasion)) ?? (await fire(occasion, options.tables, options.signal));
  } finally {
    lock.release();
  }
}

/** Fires a routine's due events, one after another. Resolves with the last outcome, and never rejects. */
async function sweepRoutine(name: string, options: SweepOptions, host: Host): Promise<FiringOutcome | undefined> {
  const folder = routineFolder(host, name);
  let outcome: FiringOutcome | undefined;
  try {
    const { type } = readRoutine(folder).trigger;
    const hasQueue = !options.now && (type === "file" || type === "webhook");
    do {
      outcome = await handleEvent(folder, options, host);
      if (outcome) options.onResult({ routine: name, ...outcome });
      // After a failure the next event would probably be spent on the same fault.
    } while (hasQueue && outcome && !needsPause(outcome) && !options.signal.aborted);
  } catch (error) {
    if (!existsSync(folder)) return undefined;
    outcome = { status: "blocked", error: describeError(error) };
    options.onResult({ routine: name, ...outcome });
  }
  return outcome;
}

function needsPause({ status }: FiringOutcome): boolean {
  return status === "waiting" || status === "blocked" || status === "failed";
}

/** Runs what is due. Different routines run side by side. */
export async function sweep(options: SweepOptions, host: Host): Promise<void> {
  await Promise.all((options.names ?? listRoutineNames(host)).map((name) => sweepRoutine(name, options, host)));
}

/** Sweeps until the signal aborts. A long run holds up no other routine. */
export async function watch(options: SweepOptions, host: Host): Promise<void> {
  const { signal } = options;
  const pause = (ms: number): Promise<void> => sleep(ms, undefined, { signal }).catch(() => {});
  const busy = new Map<string, Promise<unknown>>();
  const sweepAndRest = async (name: string): Promise<void> => {
    const outcome = await sweepRoutine(name, options, host);
    if (outcome?.status === "blocked" || outcome?.status === "failed") await pause(RETRY_MS);
    busy.delete(name);
  };
  while (!signal.aborted) {
    for (const name of options.names ?? listRoutineNames(host)) if (!busy.has(name)) busy.set(name, sweepAndRest(name));
    await pause(WATCH_MS);
  }
  await Promise.all(busy.values());
}
