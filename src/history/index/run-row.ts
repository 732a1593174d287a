import { existsSync } from "node:fs";
import { basename } from "node:path";
import { readErrorMessage, UsageError } from "../../base/errors.js";
import { counted } from "../../base/text.js";
import type { Audit } from "../../runs/audit.js";
import { readJournal } from "../../runs/journal-reader.js";
import { isLocked } from "../../runs/lock.js";
import { journalPath } from "../../runs/paths.js";
import { foldRun } from "../../runs/run-reader.js";
import type { Database } from "./database.js";
import { buildScorecard } from "./scorecard.js";
import { fileStamp } from "./stamp.js";
import { type RunProblem, searchableText, summarizeRun } from "./summary.js";
import { extractTerms } from "./terms.js";
import { putScorecard } from "./track-record.js";

/** A run folder as it was found at one moment. */
export interface RunSnapshot {
  folder: string;
  stamp: string;
  held: boolean;
  audit?: Audit;
  terms?: string;
  problem?: RunProblem | undefined;
}

export function describeProblem(folder: string, error: unknown, action: "read" | "removed"): RunProblem {
  const id = basename(folder);
  if (error instanceof UsageError) return { id, code: error.code, message: error.message, hint: error.hint };
  return {
    id,
    code: "storage",
    message: `Run ${id} cannot be ${action}: ${readErrorMessage(error)}`,
    hint: `Check ${folder}`,
  };
}

function describeDamage(id: string, lines: number): RunProblem {
  const message = `Run ${id} is damaged: ${counted(lines, "line")} of its journal could not be read.`;
  return { id, code: "storage", message, hint: `The rest is listed; see it with: superbrain show ${id}` };
}

/** Never throws: a run's problem is part of its snapshot. */
export function readForIndex(folder: string): RunSnapshot {
  const id = basename(folder);
  const stamp = fileStamp(journalPath(folder));
  let held = false;
  try {
    held = isLocked(folder);
    const slice = readJournal(folder);
    held ||= isLocked(folder);
    // Its writer is about to write the first entry, or was stopped before it could.
    if (slice.entries.length === 0 && (held || slice.damagedLines === 0)) return { folder, stamp, held };
    // Every command finds a run by its folder's name, even if that is a renamed copy.
    const audit = { ...foldRun(folder, slice, held).audit, id };
    const problem = slice.damagedLines > 0 ? describeDamage(id, slice.damagedLines) : undefined;
    return { folder, stamp, held, audit, terms: extractTerms(searchableText(audit)), problem };
  } catch (error) {
    return { folder, stamp, held, problem: describeProblem(folder, error, "read") };
  }
}

function forgetRun(db: Database, id: string): void {
  db.run("DELETE FROM words WHERE rowid = (SELECT key FROM runs WHERE id = ?)", id);
  db.run("DELETE FROM scorecards WHERE id = ? AND NOT pruned", id);
  db.run("DELETE FROM runs WHERE id = ?", id);
}

/** Whether the journal may yet change with no hint: it is being written, copied in or repaired. */
function isUnsettled({ folder, stamp, held, audit, problem }: RunSnapshot): boolean {
  if (held || problem || !audit || audit.stopped?.reason === "owner_died") return true;
  // Another process may have indexed a later state, and cleared its hint, since we read this one.
  return stamp !== fileStamp(journalPath(folder));
}

function joinSeatNames({ seats }: Audit): string {
  const names = seats.flatMap(({ id, label, model, rounds }) => [id, label, model, ...rounds.map((r) => r.model)]);
  return JSON.stringify([...new Set(names.flatMap((name) => name?.toLowerCase() ?? []))]);
}

/** Call it in a transaction. */
export function storeSnapshot(db: Database, reading: RunSnapshot): void {
  const { folder, audit, terms, problem } = reading;
  const id = basename(folder);
  forgetRun(db, id);
  if (!existsSync(folder)) return;
  db.run(
    `INSERT INTO runs (id, stamp, held, unsettled, problem, kind, status, started_at, seat_names, summary)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
    id,
    reading.stamp,
    Number(reading.held),
    Number(isUnsettled(reading)),
    problem ? JSON.stringify(problem) : null,
    ...(audit
      ? [audit.kind, audit.status, audit.started_at, joinSeatNames(audit), JSON.stringify(summarizeRun(audit))]
      : [null, null, null, null, null]),
  );
  if (terms) db.run("INSERT INTO words (rowid, terms) VALUES (last_insert_rowid(), ?)", terms);
  const card = audit && buildScorecard(audit);
  if (card) putScorecard(db, card, { pruned: false });
}
