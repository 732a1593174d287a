import * as z from "zod";
import type { Database } from "./database.js";

/** Append only: a released step is never edited. To have every run read again, a step clears the stamps. */
export const MIGRATIONS: readonly string[] = [
  `CREATE TABLE runs (
     key INTEGER PRIMARY KEY,
     id TEXT NOT NULL UNIQUE,
     stamp TEXT NOT NULL,
     held INTEGER NOT NULL,
     unsettled INTEGER NOT NULL,
     kind TEXT,
     status TEXT,
     started_at TEXT,
     seat_names TEXT,
     problem TEXT,
     summary TEXT
   );
   CREATE INDEX unsettled_runs ON runs (id) WHERE unsettled;
   CREATE INDEX runs_with_problems ON runs (id) WHERE problem IS NOT NULL;
   CREATE VIRTUAL TABLE words USING fts5 (
     terms, content = '', contentless_delete = 1, detail = none, tokenize = "ascii tokenchars '+#'"
   );
   CREATE TABLE scorecards (
     id TEXT NOT NULL,
     pruned INTEGER NOT NULL,
     graded_seats TEXT,
     card TEXT NOT NULL,
     PRIMARY KEY (id, pruned)
   );
   CREATE INDEX graded_scorecards ON scorecards (id) WHERE graded_seats IS NOT NULL;
   CREATE TABLE stamps (name TEXT PRIMARY KEY, stamp TEXT NOT NULL);`,
  // Searches now cover metadata.
  "UPDATE runs SET stamp = '', unsettled = 1",
];

function readVersion(db: Database): number {
  return db.rows(z.object({ user_version: z.number() }), "PRAGMA user_version")[0]?.user_version ?? 0;
}

export function migrate(db: Database, steps: readonly string[] = MIGRATIONS): void {
  if (readVersion(db) === steps.length) return;
  db.transaction(() => {
    // Asked again under the lock, since another process may have got there first.
    const version = readVersion(db);
    if (version > steps.length)
      throw new Error(`it has format ${version}, and this SuperBrain reads up to ${steps.length}`);
    for (const step of steps.slice(version)) db.exec(step);
    db.exec(`PRAGMA user_version = ${steps.length}`);
  });
}
