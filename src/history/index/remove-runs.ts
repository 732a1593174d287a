import { lstatSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { isDiskFull } from "../../base/errors.js";
import type { Host } from "../../base/host.js";
import { readJournal } from "../../runs/journal-reader.js";
import { hasJournal } from "../../runs/journal-start.js";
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

/** Returns false while another process holds the run. */
function lockRun(folder: string, locks: Lock[]): boolean {
  try {
    const lock = acquireLock(folder);
    if (lock) locks.push(lock);
    return lock !== undefined;
  } catch (error) {
    // Nobody held the run, and the empty lock file that a full disk leaves keeps others out for a while.
    if (isDiskFull(error)) return true;
    throw error;
  }
}

/** Saves the scorecards, and returns those for which the disk has no room. */
function saveScorecards(host: Host, cards: Scorecard[]): Scorecard[] {
  try {
    keepScorecards(host, cards);
    return [];
  } catch (error) {
    if (isDiskFull(error)) return cards;
    throw error;
  }
}

/** Returns the scorecards that are still to be saved. */
function removeGroup(host: Host, ids: readonly string[], earlierCards: Scorecard[], removal: Removal): Scorecard[] {
  const locks: Lock[] = [];
  const locked: string[] = [];
  const cards = [...earlierCards];
  try {
    for (const id of ids) {
      const folder = runFolder(host, id);
      try {
        if (lockRun(folder, locks)) {
          const card =
            hasJournal(folder) && buildScorecard({ ...foldRun(folder, readJournal(folder), false).audit, id });
          if (card) cards.push(card);
          locked.push(id);
        } else removal.live.push(id);
      } catch (error) {
        removal.problems.push(describeProblem(folder, error, "removed"));
      }
    }
    const unsavedCards = saveScorecards(host, cards);
    for (const id of locked) {
      try {
        removeFolder(runFolder(host, id));
        removal.removed.push(id);
      } catch (error) {
        removal.problems.push(describeProblem(runFolder(host, id), error, "removed"));
      }
    }
    return saveScorecards(host, unsavedCards);
  } finally {
    for (const lock of locks) lock.release();
  }
}

/**
 * Each run is locked, so that it cannot be resumed meanwhile. Its scorecard is saved before it is removed, or on a full
 * disk as soon as there is room.
 */
export function removeRuns(host: Host, ids: readonly string[]): Removal & { lostScorecards: number } {
  const removal: Removal = { removed: [], live: [], problems: [] };
  let unsavedCards: Scorecard[] = [];
  for (let start = 0; start < ids.length; start += GROUP_SIZE) {
    unsavedCards = removeGroup(host, ids.slice(start, start + GROUP_SIZE), unsavedCards, removal);
  }
  return { ...removal, lostScorecards: unsavedCards.length };
}
