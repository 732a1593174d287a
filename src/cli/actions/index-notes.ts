import { counted } from "../../base/text.js";
import type { IndexNotes, RunProblem } from "../../history/list-runs.js";
import { tell } from "../print.js";

/** Indexing this many runs takes long enough that the user should be told. */
const NOTICEABLE_RUNS = 500;
const PROBLEMS_SHOWN = 10;

export const indexNotes: IndexNotes = {
  onWarning: (message) => tell(`warning: ${message}`),
  onBacklog(runs) {
    if (runs >= NOTICEABLE_RUNS) tell(`Indexing ${counted(runs, "run")}...`);
  },
};

export function tellProblems(problems: readonly RunProblem[]): void {
  for (const { message, hint } of problems.slice(0, PROBLEMS_SHOWN)) tell(`warning: ${message}\n  ${hint}`);
  if (problems.length > PROBLEMS_SHOWN)
    tell(`warning: and ${problems.length - PROBLEMS_SHOWN} more; --json lists them all.`);
}
