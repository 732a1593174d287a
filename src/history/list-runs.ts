import type { Host } from "../base/host.js";
import { findRepository } from "../base/repository.js";
import { checked, wrapValue } from "../config/check.js";
import { resolveRunId } from "../runs/run-id.js";
import { type IndexOptions, withIndex } from "./index/open.js";
import { selectProblems, selectRuns } from "./index/queries.js";
import type { RunProblem, RunSummary } from "./index/summary.js";
import { parseMoment } from "./moment.js";
import { DEFAULT_LIMIT, type RunList, type RunQuery, runQuerySchema } from "./run-query.js";

export type { RunProblem, RunQuery, RunSummary };
export type IndexNotes = Pick<IndexOptions, "onWarning" | "onBacklog">;

/** A value that starts like an id is used as it is, so that paging still works after its run is pruned. */
function findPageStart(before: string | undefined, host: Host): string | undefined {
  return before === undefined || /^\d{8}-/.test(before) ? before : resolveRunId(host, before);
}

/** Lists and searches the stored runs. A bad query is a UsageError. */
export async function listRuns(query: RunQuery, host: Host, notes: IndexNotes = {}): Promise<RunList> {
  const { limit = DEFAULT_LIMIT, ...given } = checked(runQuerySchema, wrapValue(query, "The search", "bad_usage"));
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
