import { setImmediate as breathe } from "node:timers/promises";
import type { Host } from "../../base/host.js";
import { counted } from "../../base/text.js";
import { listRuns, type RunQuery } from "../../history/list-runs.js";
import type { ListedRun, RunListUpdate } from "../messages.js";
import type { SnippetFinder } from "./snippets.js";

const MAX_PROBLEMS = 3;

/** The newest runs that fit a query, and what kept others from being listed. */
export async function loadRunList(query: RunQuery, host: Host, findSnippet: SnippetFinder): Promise<RunListUpdate> {
  const warnings: string[] = [];
  const { runs, next, problems } = await listRuns(query, host, { onWarning: (warning) => warnings.push(warning) });
  warnings.push(...problems.slice(0, MAX_PROBLEMS).map(({ message, hint }) => `${message} ${hint}`));
  if (problems.length > MAX_PROBLEMS)
    warnings.push(`${counted(problems.length - MAX_PROBLEMS, "more run")} cannot be read.`);
  const listed: ListedRun[] = [];
  for (const run of runs) {
    const { id, kind, status, question, started_at } = run;
    listed.push({ id, kind, status, question, started_at, snippet: query.words && findSnippet(run, query.words) });
    // Reading journals for their snippets must not hold up the streams of live runs.
    if (query.words) await breathe();
  }
  return { runs: listed, more: next !== null, warnings };
}
