import type { Host } from "../base/host.js";
import type { Audit } from "./audit.js";
import type { JournalEntry } from "./journal.js";
import { isLocked, requestStop } from "./lock.js";
import { runFolder } from "./paths.js";
import { resolveRunId } from "./run-id.js";
import { followRun, readRun, refreshAudit, type StoredRun } from "./run-reader.js";

export interface WaitOptions {
  timeoutS?: number | undefined;
  /** Ends the wait, not the run. */
  signal?: AbortSignal | undefined;
  /** Hears every entry of the journal from the first. */
  onEntry?(entry: JournalEntry): void;
}

/** Long enough for seats that ignore SIGTERM, and for an owner in another sandbox to be found dead. */
const CANCEL_WAIT_S = 20;

/** `reference` is an id, a unique prefix of one, or `last`. */
export function findRun(reference: string, host: Host): StoredRun {
  const run = readRun(runFolder(host, resolveRunId(host, reference)));
  if (run.audit.stopped?.reason === "owner_died") refreshAudit(run.folder);
  return run;
}

/** The record once the run has ended, or as it stands (`running`) when time is up. */
export async function waitForRun(
  reference: string,
  host: Host,
  { timeoutS, signal, onEntry }: WaitOptions = {},
): Promise<Audit> {
  const id = resolveRunId(host, reference);
  const timeUp = new AbortController();
  const timer = timeoutS === undefined ? undefined : setTimeout(() => timeUp.abort(), timeoutS * 1000);
  try {
    for await (const entry of followRun(
      runFolder(host, id),
      AbortSignal.any([timeUp.signal, ...(signal ? [signal] : [])]),
    ))
      onEntry?.(entry);
  } finally {
    clearTimeout(timer);
  }
  return findRun(id, host).audit;
}

/** Stops a run and waits for its record. One that has ended already is left as it is. */
export async function cancelRun(reference: string, host: Host): Promise<{ audit: Audit; wasRunning: boolean }> {
  const { folder, audit } = findRun(reference, host);
  // Read again: the run may have ended since.
  if (!isLocked(folder)) return { audit: findRun(audit.id, host).audit, wasRunning: false };
  requestStop(folder);
  return { audit: await waitForRun(audit.id, host, { timeoutS: CANCEL_WAIT_S }), wasRunning: true };
}
