// Two agents that write in one folder overwrite each other's files, so a run that may write says where.
import { existsSync, writeFileSync } from "node:fs";
import { join, relative, sep } from "node:path";
import * as z from "zod";
import type { Host } from "../base/host.js";
import { formatJsonLine, readJsonLines } from "../base/json-lines.js";
import { PRIVATE_FILE } from "../base/state-folder.js";
import { isWithin, resolveRealPath } from "../material/paths.js";
import { WORKTREES_FOLDER } from "../material/worktree.js";
import { isLocked } from "./lock.js";
import { runFolder } from "./paths.js";
import { listRunIds } from "./run-id.js";

const claimSchema = z.object({ version: z.literal(1), folder: z.string() });
const RECENT_RUNS = 500;

function holds(outer: string, inner: string): boolean {
  return isWithin(outer, inner) && !relative(outer, inner).split(sep).includes(WORKTREES_FOLDER);
}

/** Notes that a running run may write in `given`. Returns a warning if another running one may too. */
export function claimFolder(host: Host, runId: string, given: string): string | undefined {
  const folder = resolveRealPath(given);
  const claimPath = (id: string): string => join(runFolder(host, id), "writes.json");
  const overlaps = (id: string): boolean => {
    if (id === runId || !existsSync(claimPath(id)) || !isLocked(runFolder(host, id))) return false;
    const other = claimSchema.safeParse(readJsonLines(claimPath(id)).values[0]).data?.folder;
    return other !== undefined && (holds(other, folder) || holds(folder, other));
  };
  try {
    writeFileSync(claimPath(runId), formatJsonLine({ version: 1, folder }), { mode: PRIVATE_FILE });
    const rival = listRunIds(host).slice(-RECENT_RUNS).findLast(overlaps);
    return (
      rival &&
      `Run ${rival} may also write in ${folder}, and one can overwrite the other's files. Give each a folder of its own with --worktree.`
    );
  } catch {
    // A run goes ahead even if it cannot be stored, and its writer reports that.
    return undefined;
  }
}
