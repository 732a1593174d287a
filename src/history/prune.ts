import { readErrorMessage, UsageError } from "../base/errors.js";
import type { Host } from "../base/host.js";
import { discardIndex, type IndexOptions, indexPath, withIndex } from "./index/open.js";
import { scrub, selectProblems, selectRuns } from "./index/queries.js";
import { removeRuns } from "./index/remove-runs.js";
import type { RunProblem, RunSummary } from "./index/summary.js";
import { parseMoment } from "./moment.js";
import { findUnstartedRuns } from "./unstarted-runs.js";

export interface PruneRule {
  /** An age or a date. */
  olderThan?: string | undefined;
  /** This many of the newest runs stay, however old. */
  keep?: number | undefined;
  dryRun?: boolean | undefined;
}

export interface Pruned {
  dry_run: boolean;
  /** Newest first. In a dry run, those that would be removed. */
  removed: RunSummary[];
  /** The folders removed that had no journal, and so held no run. */
  unstarted: string[];
  /** Old enough, but still running. */
  live: string[];
  kept: number;
  /** Removed runs that are missing from the track record, since the disk stayed full. */
  lost_scorecards: number;
  /** Runs that could not be removed. */
  failed: RunProblem[];
  /** Runs that cannot be read are left alone, since their scorecards cannot be kept. */
  problems: RunProblem[];
}

/** An index file that cannot be cleaned is deleted, since it would still hold the removed runs' words. */
async function cleanIndex(host: Host, { onWarning }: IndexOptions): Promise<RunProblem[]> {
  return withIndex(host, (db) => {
    if (db.stored) scrub(db);
    else {
      try {
        discardIndex(host);
      } catch (error) {
        onWarning?.(
          `The index may still hold words of removed runs (${readErrorMessage(error)}). Delete ${indexPath(host)}`,
        );
      }
    }
    return selectProblems(db);
  });
}

/** Removes old runs, and keeps what they added to the track record. */
export async function pruneRuns(rule: PruneRule, host: Host, options: IndexOptions = {}): Promise<Pruned> {
  const { olderThan, keep, dryRun = false } = rule;
  if (olderThan === undefined && keep === undefined) {
    throw new UsageError(
      "bad_usage",
      "Say which runs to remove.",
      "Give --older-than, --keep or both, as in: superbrain prune --older-than 30d --dry-run",
    );
  }
  const cutOff = parseMoment(olderThan);
  const { runs, problems } = await withIndex(
    host,
    (db) => ({ runs: selectRuns(db, {}), problems: selectProblems(db) }),
    { ...options, thorough: true },
  );
  const old = runs.slice(keep).filter((run) => cutOff === undefined || run.started_at < cutOff);
  const listIds = (some: RunSummary[]): string[] => some.map(({ id }) => id);
  const live = listIds(old.filter((run) => run.status === "running"));
  const ended = old.filter((run) => run.status !== "running");
  const unstarted = findUnstartedRuns(host, new Set(listIds(runs)), cutOff);
  if (dryRun) {
    const kept = runs.length - ended.length;
    return { dry_run: true, removed: ended, unstarted, live, kept, lost_scorecards: 0, failed: [], problems };
  }

  const removal = removeRuns(host, [...unstarted, ...listIds(ended)]);
  const gone = new Set(removal.removed);
  const removed = ended.filter(({ id }) => gone.has(id));
  return {
    dry_run: false,
    removed,
    unstarted: unstarted.filter((id) => gone.has(id)),
    live: [...live, ...removal.live],
    kept: runs.length - removed.length,
    lost_scorecards: removal.lostScorecards,
    failed: removal.problems,
    problems: await cleanIndex(host, options),
  };
}
