import type { Host } from "../base/host.js";
import type { Audit } from "../runs/audit.js";
import { listCalls } from "../runs/calls.js";
import { hasJournal } from "../runs/journal-start.js";
import { runFolder } from "../runs/paths.js";
import { readRun } from "../runs/run-reader.js";
import { explainClosedGate } from "../table/gate.js";
import { readThreads } from "../threads/state/journal.js";
import type { Firing } from "./schema.js";

export function summariseRun(audit: Audit): Partial<Firing> {
  const { id: run_id, status } = audit;
  if (status === "running") return { run_id, status };
  if (status !== "failed") return { run_id, status, gate_closed: explainClosedGate(audit) };
  const seatError = listCalls(audit).find(({ error }) => error)?.error;
  const cause = audit.stopped?.reason === "too_few_seats" ? seatError : (audit.stopped ?? seatError);
  const { message, hint }: NonNullable<Firing["error"]> = cause ?? audit.diagnosis ?? { message: "It failed." };
  return { run_id, status, error: { message, hint } };
}

/** The thread's owner chooses a turn's id, perhaps after the sweep that asked for it has died. */
export function findTurnId(name: string, { thread_id = "", started_at }: Firing, host: Host): string | undefined {
  const turns = readThreads(host).threads.get(thread_id)?.turns ?? [];
  return turns.find((turn) => turn.routine === name && turn.started_at >= started_at)?.id;
}

/** For a firing that is on record as running, though no sweep holds it: its run tells how it stands. */
export function settleFiring(name: string, firing: Firing, host: Host): Firing {
  if (firing.status !== "running") return firing;
  const id = firing.run_id ?? (firing.thread_id === undefined ? undefined : findTurnId(name, firing, host));
  const folder = id === undefined ? undefined : runFolder(host, id);
  if (folder && hasJournal(folder)) return { ...firing, ...summariseRun(readRun(folder).audit) };
  const error = { message: "Its sweep ended early, and it left no run. It is not repeated." };
  return { ...firing, status: "failed", run_id: undefined, error };
}
