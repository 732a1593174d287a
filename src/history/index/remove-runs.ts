import { lstatSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Host } from "../../base/host.js";
import { readJournal } from "../../runs/journal-reader.js";
import { acquireLock, type Lock } from "../../runs/lock.js";
import { journalPath, runFolder } from "../../runs/paths.js";
import { foldRun } from "../../runs/run-reader.js";
import { describeProblem } from "./run-row.js";
import { buildScorecard, type Scorecard } from "./scorecard.js";
import type { RunProblem } from "./summary.js";
import { keepScorecards } from "./track-record.js";

export interface Removal {
  removed: string[];
  live: string[];
  problems: RunProblem[];
}

/** This many runs share one wait for the disk. */
const GROUP_SIZE = 100;

/** The journal and the lock go last: cut short, this leaves a run that can be pruned again. */
function removeFolder(folder: string): void {
  const names = lstatSync(folder).isSymbolicLink() ? [] : readdirSync(folder);
  for (const path of names.filter((name) => !name.startsWith("owner.")).map((name) => join(folder, name))) {
    if (path !== journalPath(folder)) rmSync(path, { recursive: true, force: true });
  }
  rmSync(folder, { recursive: true, force: true });
}

function removeGroup(host: Host, ids: readonly string[], removal: Removal): void {
  const locks: Lock[] = [];
  const doomed: { id: string; card: Scorecard | undefined }[] = [];
  try {
    for (const id of ids) {
      const folder = runFolder(host, id);
      try {
        const lock = acquireLock(folder);
        if (lock) {
          locks.push(lock);
          doomed.push({ id, card: buildScorecard({ ...foldRun(folder, readJournal(folder), false).audit, id }) });
        } else removal.live.push(id);
      } catch (error) {
        removal.problems.push(describeProblem(folder, error, "removed"));
      }
    }
    keepScorecards(
      host,
      doomed.flatMap(({ card }) => card ?? []),
    );
    for (const { id } of doomed) {
      try {
        removeFolder(runFolder(host, id));
        removal.removed.push(id);
      } catch (error) {
        removal.problems.push(describeProblem(runFolder(host, id), error, "removed"));
      }
    }
  } finally {
    for (const lock of locks) lock.release();
  }
}

/** Each run is locked, so that it cannot be resumed meanwhile, and its scorecard is saved before it is removed. */
export function removeRuns(host: Host, ids: readonly string[]): Removal {
  const removal: Removal = { removed: [], live: [], problems: [] };
  for (let start = 0; start < ids.length; start += GROUP_SIZE) {
    removeGroup(host, ids.slice(start, start + GROUP_SIZE), removal);
  }
  return removal;
}
