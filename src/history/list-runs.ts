import * as z from "zod";
import type { Host } from "../base/host.js";
import { findRepository } from "../base/repository.js";
import { checked, documentOf } from "../config/check.js";
import { statusSchema } from "../runs/audit.js";
import { runFacts } from "../runs/header.js";
import { resolveRunId } from "../runs/run-id.js";
import { type IndexOptions, withIndex } from "./index/open.js";
import { selectProblems, selectRuns } from "./index/queries.js";
import type { RunProblem, RunSummary } from "./index/summary.js";
import { parseMoment } from "./moment.js";

export type { RunProblem, RunSummary };
export type IndexNotes = Pick<IndexOptions, "onWarning" | "onBacklog">;

const DEFAULT_LIMIT = 20;

export const runQuerySchema = z.strictObject({
  words: z.string().max(1000).optional().describe("Words that must all occur in the question or the answers."),
  status: statusSchema.optional(),
  kind: runFacts.kind.optional(),
  seat: z.string().min(1).optional().describe("A seat's id, label or model."),
  here: z.boolean().optional().describe("Only runs that began in this repository."),
  since: z.string().optional().describe("A date such as 2026-03-31, or an age such as 7d."),
  until: z.string().optional().describe("A date, which is included, or an age."),
  limit: z.number().int().positive().optional().describe(`At most this many runs; ${DEFAULT_LIMIT} when absent.`),
  before: z.string().optional().describe("Only runs older than this id: the `next` of the page before."),
});
export type RunQuery = z.infer<typeof runQuerySchema>;

export interface RunList {
  /** Newest first. */
  runs: RunSummary[];
  /** Pass it as `before` for the next page; null on the last. */
  next: string | null;
  /** Every run that is damaged or from a newer format, whatever the query. */
  problems: RunProblem[];
}

/** A value that starts like an id is used as it is, so that paging still works after its run is pruned. */
function findPageStart(before: string | undefined, host: Host): string | undefined {
  return before === undefined || /^\d{8}-/.test(before) ? before : resolveRunId(host, before);
}

/** Lists and searches the stored runs. A bad query is a UsageError. */
export async function listRuns(query: RunQuery, host: Host, notes: IndexNotes = {}): Promise<RunList> {
  const { limit = DEFAULT_LIMIT, ...given } = checked(runQuerySchema, documentOf(query, "The search", "bad_usage"));
  const filter = {
    ...given,
    repository: given.here ? findRepository(host.cwd) : undefined,
    before: findPageStart(given.before, host),
    since: parseMoment(given.since),
    until: parseMoment(given.until, "end"),
  };
  return withIndex(
    host,
    (db) => {
      const found = selectRuns(db, filter, limit + 1);
      const runs = found.slice(0, limit);
      return { runs, next: found.length > limit ? (runs.at(-1)?.id ?? null) : null, problems: selectProblems(db) };
    },
    notes,
  );
}
