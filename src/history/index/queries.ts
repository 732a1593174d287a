import type { Audit, Status } from "../../runs/audit.js";
import type { Database } from "./database.js";
import type { SqlValue } from "./driver.js";
import { type RunProblem, type RunSummary, runProblemSchema, runSummarySchema } from "./summary.js";
import { buildSearchExpression } from "./terms.js";

export interface RunFilter {
  words?: string | undefined;
  status?: Status | undefined;
  kind?: Audit["kind"] | undefined;
  seat?: string | undefined;
  repository?: string | undefined;
  /** ISO times: started at or after `since`, and before `until`. */
  since?: string | undefined;
  until?: string | undefined;
  /** Only runs older than the one with this id. */
  before?: string | undefined;
}

type Condition = [sql: string, ...values: (SqlValue | undefined)[]];

/** Fewer characters of an id are a date or a chance match. */
const ID_PIECE = /^[a-z\d-]{6,}$/;

/** A search for signs alone, such as "=>", has no terms; it looks in the questions. */
function wordsCondition(words = ""): Condition {
  const expression = buildSearchExpression(words);
  const idPiece = words.trim().toLowerCase();
  if (expression && ID_PIECE.test(idPiece))
    return ["(+key IN (SELECT rowid FROM words WHERE words MATCH ?) OR instr(id, ?))", expression, idPiece];
  return expression
    ? ["+key IN (SELECT rowid FROM words WHERE words MATCH ?)", expression]
    : ["instr(summary ->> 'question', ?)", words.trim() || undefined];
}

/** Newest first. */
export function selectRuns(db: Database, filter: RunFilter, limit = -1): RunSummary[] {
  const conditions: Condition[] = [
    ["status = ?", filter.status],
    ["kind = ?", filter.kind],
    ["instr(seat_names, ?)", filter.seat && JSON.stringify(filter.seat.toLowerCase())],
    ["summary ->> 'repository' = ?", filter.repository],
    ["started_at >= ?", filter.since],
    ["started_at < ?", filter.until],
    ["id < ?", filter.before],
    wordsCondition(filter.words),
  ];
  const given = conditions.filter(([, value]) => value !== undefined);
  const where = ["summary IS NOT NULL", ...given.map(([sql]) => sql)].join(" AND ");
  return db.documents(
    runSummarySchema,
    `SELECT summary AS json FROM runs WHERE ${where} ORDER BY id DESC LIMIT ?`,
    ...given.flatMap(([, ...values]) => values.map((value) => value ?? null)),
    limit,
  );
}

export function selectProblems(db: Database): RunProblem[] {
  return db.documents(runProblemSchema, "SELECT problem AS json FROM runs WHERE problem IS NOT NULL ORDER BY id DESC");
}

/** The search index only marks a row as deleted. This writes it anew without them, and shrinks the file. */
export function scrub(db: Database): void {
  db.exec("INSERT INTO words (words) VALUES ('optimize'); VACUUM");
}
