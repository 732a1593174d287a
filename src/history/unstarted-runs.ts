import { readdirSync, statSync } from "node:fs";
import type { Host } from "../base/host.js";
import { hasJournal } from "../runs/journal-start.js";
import { isLocked } from "../runs/lock.js";
import { runFolder } from "../runs/paths.js";
import { listRunIds, parseRunTime } from "../runs/run-id.js";

/** Far longer than a writer takes from making a run's folder to locking it. */
const CREATION_MS = 60_000;

function isBeingCreated(folder: string, idTime: number): boolean {
  if (readdirSync(folder).length > 0) return isLocked(folder);
  return Date.now() - Math.min(idTime, statSync(folder).mtimeMs) < CREATION_MS;
}

/** The folders that a kill or a full disk left without a journal, newest first. `started` are known to have one. */
export function findUnstartedRuns(host: Host, started: ReadonlySet<string>, cutOff: string | undefined): string[] {
  return listRunIds(host)
    .filter((id) => {
      const folder = runFolder(host, id);
      const idTime = parseRunTime(id);
      if (started.has(id) || (cutOff !== undefined && idTime >= Date.parse(cutOff))) return false;
      try {
        // In this order, a run that writes its journal and ends between the two looks is not taken.
        return !isBeingCreated(folder, idTime) && !hasJournal(folder);
      } catch {
        // It has just been removed, or the index reports why it cannot be read.
        return false;
      }
    })
    .reverse();
}
