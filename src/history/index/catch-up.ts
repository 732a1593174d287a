import { existsSync } from "node:fs";
import { join } from "node:path";
import { setImmediate as breathe } from "node:timers/promises";
import * as z from "zod";
import { readClock } from "../../base/clock.js";
import type { Host } from "../../base/host.js";
import { readHints } from "../../runs/index-hints.js";
import { isLocked } from "../../runs/lock.js";
import { journalPath, runsFolder } from "../../runs/paths.js";
import { listRunIds } from "../../runs/run-id.js";
import type { Database } from "./database.js";
import { type RunSnapshot, readForIndex, storeSnapshot } from "./run-row.js";
import { fileStamp, folderStamp } from "./stamp.js";

export interface CatchUpOptions {
  /** Look at every journal, and not only at those with a reason to have changed. */
  thorough?: boolean | undefined;
  /** Stop after about this long. The newest runs come first, and the next call goes on from there. */
  budgetMs?: number | undefined;
  /** Called before the work starts, with the number of runs to read. */
  onBacklog?: ((runs: number) => void) | undefined;
}

/** The latest runs are always checked, because an outside edit is most likely to be noticed there. */
const ALWAYS_CHECKED = 100;
/** How long to read before storing, and before letting other work and other processes have a turn. */
const SLICE_MS = 250;

const knownSchema = z.object({ id: z.string(), stamp: z.string(), held: z.number() });
const KNOWN = "SELECT id, stamp, held FROM runs";

function isStale(runs: string, { id, stamp, held }: z.infer<typeof knownSchema>): boolean {
  const folder = join(runs, id);
  if (fileStamp(journalPath(folder)) !== stamp) return true;
  try {
    // A killed owner changes no file.
    return held === 1 && !isLocked(folder);
  } catch {
    return true;
  }
}

function findChangedRuns(db: Database, runs: string, thorough: boolean): string[] {
  const sql = thorough
    ? KNOWN
    : `${KNOWN} WHERE unsettled UNION ALL SELECT * FROM (${KNOWN} ORDER BY id DESC LIMIT ${ALWAYS_CHECKED})`;
  return db
    .rows(knownSchema, sql)
    .filter((known) => isStale(runs, known))
    .map(({ id }) => id);
}

/** Compares names only, and opens no run. */
function findAddedOrRemovedRuns(db: Database, host: Host): string[] {
  const [known] = db.rows(z.object({ ids: z.string().nullable() }), "SELECT group_concat(id) AS ids FROM runs");
  const removed = new Set(known?.ids?.split(","));
  const added = listRunIds(host).filter((id) => !removed.delete(id));
  return [...added, ...removed];
}

/** Returns whether all of them were indexed before the deadline. */
async function indexRuns(db: Database, oldestFirst: string[], deadline: number): Promise<boolean> {
  const waiting = [...oldestFirst];
  while (waiting.length > 0) {
    if (readClock() > deadline) return false;
    const readings: RunSnapshot[] = [];
    const sliceEnd = readClock() + SLICE_MS;
    for (let folder = waiting.pop(); folder; folder = readClock() < sliceEnd ? waiting.pop() : undefined) {
      readings.push(readForIndex(folder));
    }
    db.transaction(() => {
      for (const reading of readings) storeSnapshot(db, reading);
    });
    await breathe();
  }
  return true;
}

/** Brings the index up to date with the run folders, reading only the journals that have changed. */
export async function catchUp(db: Database, host: Host, options: CatchUpOptions): Promise<void> {
  const { thorough = false, budgetMs = Number.POSITIVE_INFINITY } = options;
  const runs = runsFolder(host);
  const hints = readHints(runs);
  const stamp = folderStamp(runs);
  const mustList = thorough || stamp === undefined || stamp !== db.stampOf("runs");
  const ids = new Set([
    ...hints.map(({ id }) => id).filter((id) => id !== "" && existsSync(join(runs, id))),
    ...findChangedRuns(db, runs, thorough),
    ...(mustList ? findAddedOrRemovedRuns(db, host) : []),
  ]);
  options.onBacklog?.(ids.size);
  const folders = [...ids].sort().map((id) => join(runs, id));
  if (!(await indexRuns(db, folders, readClock() + budgetMs)) || !db.stored) return;
  if (stamp !== undefined && stamp !== db.stampOf("runs")) db.setStamp("runs", stamp);
  for (const hint of hints) hint.clear();
}
