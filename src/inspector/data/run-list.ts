import type { Host } from "../../base/host.js";
import { counted } from "../../base/text.js";
import { listRuns, type RunQuery } from "../../history/list-runs.js";
import type { RunListUpdate } from "../messages.js";

const MAX_PROBLEMS = 3;

/** The newest runs that fit a query, and what kept others from being listed. */
export async function loadRunList(query: RunQuery, host: Host): Promise<RunListUpdate> {
  const warnings: string[] = [];
  const { runs, next, problems } = await listRuns(query, host, { onWarning: (warning) => warnings.push(warning) });
  warnings.push(...problems.slice(0, MAX_PROBLEMS).map(({ message, hint }) => `${message} ${hint}`));
  if (problems.length > MAX_PROBLEMS)
    warnings.push(`${counted(problems.length - MAX_PROBLEMS, "more run")} cannot be read.`);
  return {
    runs: runs.map(({ id, kind, status, question, started_at }) => ({ id, kind, status, question, started_at })),
    more: next !== null,
    warnings,
  };
}
