import { rmSync, statSync } from "node:fs";
import { basename } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { UsageError } from "../base/errors.js";
import { counted } from "../base/text.js";
import type { Audit } from "./audit.js";
import { foldJournal } from "./fold.js";
import type { RunHeader } from "./header.js";
import type { JournalEntry } from "./journal.js";
import { type JournalSlice, readJournal } from "./journal-reader.js";
import { isLocked, readStorageFault } from "./lock.js";
import { journalPath, reservePath } from "./paths.js";
import { writeAudit } from "./run-writer.js";
import { storageStop } from "./stop.js";

export interface StoredRun {
  folder: string;
  header: RunHeader;
  entries: JournalEntry[];
  audit: Audit;
}

const POLL_MS = 100;

export function foldRun(folder: string, { entries, damagedLines }: JournalSlice, ownerAlive: boolean): StoredRun {
  const [first] = entries;
  const isCutShort = !ownerAlive && entries.at(-1)?.type !== "run_finished";
  const fault = isCutShort ? readStorageFault(folder) : undefined;
  const audit = foldJournal(entries, { ownerAlive, lastStop: fault === undefined ? undefined : storageStop(fault) });
  if (!audit || first?.type !== "run_started") {
    throw new UsageError(
      "storage",
      `Run ${basename(folder)} is damaged: its journal has no first entry.`,
      `Nothing can be recovered; delete ${folder}`,
    );
  }
  if (damagedLines > 0) audit.warnings.push(`${counted(damagedLines, "line")} of the journal could not be read.`);
  const added = entries.filter((entry) => entry.type === "run_resumed").findLast(({ chair }) => chair);
  const header = added ? { ...first.run, chair: added.chair, chair_spec: added.chair_spec } : first.run;
  return { folder, header, entries, audit };
}

/** The run as it stands now; one whose owner has died reads as stopped. */
export function readRun(folder: string): StoredRun {
  // Asked before reading, so that an owner which finishes in between is not taken for dead.
  const heldBefore = isLocked(folder);
  const slice = readJournal(folder);
  return foldRun(folder, slice, heldBefore || isLocked(folder));
}

/** Brings audit.json up to date for a run whose owner died and so left it saying `running`. */
export function refreshAudit(folder: string): void {
  const size = (): number => statSync(journalPath(folder)).size;
  try {
    // A resume may finish between our reading and our writing.
    for (let seen = -1; seen !== size() && !isLocked(folder); ) {
      seen = size();
      rmSync(reservePath(folder), { force: true });
      writeAudit(folder, readRun(folder).audit);
    }
  } catch {
    // The journal is the truth, and every reader folds that.
  }
}

/** Yields a run's entries, past and future, until nobody holds the run or `signal` aborts. */
export async function* followRun(folder: string, signal?: AbortSignal): AsyncGenerator<JournalEntry> {
  for (let offset = 0; ; ) {
    const held = isLocked(folder);
    const slice = readJournal(folder, offset);
    offset = slice.offset;
    yield* slice.entries;
    if (!held || signal?.aborted) return;
    await sleep(POLL_MS, undefined, { signal }).catch(() => {});
  }
}
