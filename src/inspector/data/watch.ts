import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { UsageError } from "../../base/errors.js";
import type { Host } from "../../base/host.js";
import { readJournal } from "../../runs/journal-reader.js";
import { isLocked } from "../../runs/lock.js";
import { runFolder } from "../../runs/paths.js";
import { resolveRunId } from "../../runs/run-id.js";
import { foldRun } from "../../runs/run-reader.js";
import type { RunUpdate } from "../messages.js";

const LIVE_POLL_MS = 100;
const IDLE_POLL_MS = 500;

/** A whole id is found without listing every run. */
function findRunFolder(reference: string, host: Host): string {
  const isWholeId = /^[\w-]+$/.test(reference) && existsSync(runFolder(host, reference));
  return runFolder(host, isWholeId ? reference : resolveRunId(host, reference));
}

/**
 * Yields a run's entries after sequence number `after`, and then each change until `signal` aborts.
 * It outlasts the run's end, since a resume or a verdict may follow.
 */
export async function* watchRun(
  reference: string,
  after: number,
  host: Host,
  signal: AbortSignal,
): AsyncGenerator<RunUpdate> {
  const folder = findRunFolder(reference, host);
  let offset = 0;
  let damaged = 0;
  let wasAlive: boolean | undefined;
  while (!signal.aborted) {
    if (!existsSync(folder))
      throw new UsageError("not_found", "This run has been removed.", "Choose another from the list.");
    // Asked on both sides of the read, so that an owner which ends or begins in between is not taken for dead.
    const heldBefore = isLocked(folder);
    const slice = readJournal(folder, offset);
    const alive = heldBefore || isLocked(folder);
    // Throws for a journal that has no beginning, unless its owner is about to write one.
    if (offset === 0 && (slice.offset > 0 || !alive)) foldRun(folder, slice, alive);
    damaged += slice.damagedLines;
    if (slice.offset > offset || alive !== wasAlive)
      yield { entries: slice.entries.filter(({ seq }) => seq > after), owner_alive: alive, damaged_lines: damaged };
    offset = slice.offset;
    wasAlive = alive;
    await sleep(alive ? LIVE_POLL_MS : IDLE_POLL_MS, undefined, { signal }).catch(() => {});
  }
}
