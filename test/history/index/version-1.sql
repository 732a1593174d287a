-- The index as the first release made it. Never edit this: it stands for files on users' disks.
CREATE TABLE runs (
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
CREATE TABLE stamps (name TEXT PRIMARY KEY, stamp TEXT NOT NULL);
PRAGMA user_version = 1;
