import { readFileSync, realpathSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { decode } from "../base/decode.js";
import { UsageError } from "../base/errors.js";
import { expandHome } from "../base/home.js";
import type { Host } from "../base/host.js";
import { isWithin, resolveRealPath } from "../material/paths.js";
import { isCliSeat, type Seat } from "../seats/seat.js";

const MAX_CITED_FILE_BYTES = 10_000_000;

/** The workspace's real path. `forbidden` is what no seat may read: only our own tools can be made to skip it. */
export function checkWorkspace(
  given: string,
  seats: readonly Seat[],
  forbidden: readonly string[],
  host: Host,
): string {
  const workspace = resolveRealPath(resolve(host.cwd, expandHome(given, host)));
  if (!statSync(workspace, { throwIfNoEntry: false })?.isDirectory()) {
    throw new UsageError(
      "bad_usage",
      `The workspace ${workspace} is not a folder.`,
      "Give --workspace the repository's folder, such as .",
    );
  }
  const exposed = forbidden.find((path) => isWithin(workspace, resolveRealPath(path)));
  const reader = seats.find((seat) => seat.kind !== "api" && (!isCliSeat(seat) || seat.workspace));
  if (exposed === undefined || !reader) return workspace;
  throw new UsageError(
    "refused",
    `The workspace holds ${exposed}, which no seat may see, and ${reader.label} cannot be kept from reading it.`,
    "Keep the baseline file and the state folder (SUPERBRAIN_HOME) outside the workspace, or name a smaller one.",
  );
}

/** The text of a file that an answer cites, if the workspace has it. */
export function readCitedFile(workspace: string, path: string): string | undefined {
  try {
    const real = realpathSync(resolve(workspace, path));
    const stats = statSync(real);
    return isWithin(workspace, real) && stats.isFile() && stats.size <= MAX_CITED_FILE_BYTES
      ? decode(readFileSync(real))
      : undefined;
  } catch {
    return undefined;
  }
}
