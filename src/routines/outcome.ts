import type { Host } from "../base/host.js";
import type { Audit } from "../runs/audit.js";
import { listCalls } from "../runs/calls.js";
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
  if (seatError?.code === "not_installed" && audit.stopped?.reason === "too_few_seats") {
    const hint = "Install it, or give the sweep the PATH that your shell has.";
    return { run_id, status, error: { message: seatError.message, hint } };
  }
  const cause = audit.stopped?.reason === "too_few_seats" ? seatError : (audit.stopped ?? seatError);
  const { message, hint }: NonNullable<Firing["error"]> = cause ?? audit.diagnosis ?? { message: "It failed." };
  return { run_id, status, error: { message, hint } };
}

/** The thread's owner chooses a turn's id, perhaps after the sweep that asked for it has died. */
export function findTurnId(name: string, { thread_id = "", started_at }: Firing, host: Host): string | undefined {
  const turns = readThreads(host).threads.get(thread_id)?.turns ?? [];
  return turns.find((turn) => turn.routine === name && turn.started_at >= started_at)?.id;
}

function readOutcome(id: string, host: Host): Partial<Firing> | undefined {
  try {
    return summariseRun(readRun(runFolder(host, id)).audit);
  } catch {
    // A run that never began, was pruned or is damaged must not stop its routine.
    return undefined;
  }
}

/** A firing as its run stands now. Its sweep may have died, and a run that did not complete may have been resumed. */
export function settleFiring(name: string, firing: Firing, host: Host): Firing {
  const { status, run_id, thread_id } = firing;
  if (status === "complete") return firing;
  const id = status === "running" && thread_id !== undefined ? findTurnId(name, firing, host) : run_id;
  const current = id === undefined ? undefined : readOutcome(id, host);
  if (current)
    return current.status === status ? { ...current, ...firing } : { ...firing, error: undefined, ...current };
  if (status !== "running") return firing;
  const error = { message: "Its sweep ended early, and it left no run. It is not repeated." };
  return { ...firing, status: "failed", run_id: undefined, error };
}
