import { join } from "node:path";
import type { Host } from "../../base/host.js";
import { stateFolder } from "../../base/state-folder.js";
import { counted } from "../../base/text.js";
import { appendToLedger, readLedger } from "../../runs/ledger.js";
import type { Database } from "./database.js";
import { type Scorecard, scorecardSchema } from "./scorecard.js";
import { fileStamp } from "./stamp.js";

// A stored run's scorecard comes from its journal. A pruned run's comes from track-record.jsonl. The index holds a
// copy of both, and so loses nothing when it is built again.

/** A run that was pruned and then copied back in counts once, as it is stored now. */
const CURRENT =
  "(NOT pruned OR NOT EXISTS (SELECT 1 FROM scorecards stored WHERE stored.id = scorecards.id AND NOT stored.pruned))";

function trackRecordPath(host: Host): string {
  return join(stateFolder(host), "track-record.jsonl");
}

export function keepScorecards(host: Host, cards: readonly Scorecard[]): void {
  appendToLedger(trackRecordPath(host), cards);
}

export function putScorecard(db: Database, card: Scorecard, { pruned }: { pruned: boolean }): void {
  db.run(
    "INSERT OR REPLACE INTO scorecards (id, pruned, graded_seats, card) VALUES (?, ?, ?, ?)",
    card.id,
    Number(pruned),
    card.grades ? JSON.stringify(card.seats.map((seat) => seat.id)) : null,
    JSON.stringify(card),
  );
}

/** Copies the pruned runs' scorecards in, if they have changed. */
function catchUpWithPruned(db: Database, host: Host, warn?: (message: string) => void): void {
  const path = trackRecordPath(host);
  const stamp = fileStamp(path);
  if (db.stampOf("pruned") === stamp) return;
  db.transaction(() => {
    const { entries, unreadable } = readLedger(path, scorecardSchema);
    db.run("DELETE FROM scorecards WHERE pruned");
    for (const card of entries) putScorecard(db, card, { pruned: true });
    // Left unstamped, the file is read and reported again next time.
    if (unreadable === 0) db.setStamp("pruned", stamp);
    else warn?.(`Left out ${counted(unreadable, "line")} of ${path}: damaged, or written by a newer SuperBrain.`);
  });
}

/** Oldest first. */
export function selectScorecards(db: Database, host: Host, warn?: (message: string) => void): Scorecard[] {
  catchUpWithPruned(db, host, warn);
  return db.documents(scorecardSchema, `SELECT card AS json FROM scorecards WHERE ${CURRENT} ORDER BY id`);
}

/** The latest `limit` runs with a known right answer in which any of these seats took part, oldest first. */
export function selectGradedScorecards(db: Database, host: Host, seats: readonly string[], limit: number): Scorecard[] {
  catchUpWithPruned(db, host);
  const sql = `SELECT card AS json FROM scorecards
    WHERE graded_seats IS NOT NULL AND ${CURRENT}
      AND EXISTS (SELECT 1 FROM json_each(graded_seats) WHERE value IN (SELECT value FROM json_each(?)))
    ORDER BY id DESC LIMIT ?`;
  return db.documents(scorecardSchema, sql, JSON.stringify(seats), limit).reverse();
}
