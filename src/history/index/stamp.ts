import { statSync } from "node:fs";
import { readErrno } from "../../base/errors.js";
import { JOURNAL_VERSION } from "../../base/version.js";

/** The coarsest clock among common file systems. */
const CLOCK_TICK_MS = 2000;

/** Changes when a file changes, or when we can read a newer format. Unlike mtime, no copy preserves ctime. */
export function fileStamp(path: string): string {
  try {
    const { size, ctimeMs } = statSync(path);
    return `${JOURNAL_VERSION} ${size} ${ctimeMs}`;
  } catch (error) {
    return readErrno(error) ?? "unreadable";
  }
}

/** Changes when an entry is added or removed. Undefined while a second change could still fall in the same clock tick. */
export function folderStamp(path: string): string | undefined {
  try {
    const { ino, ctimeMs } = statSync(path);
    return Date.now() - ctimeMs > CLOCK_TICK_MS ? `${ino} ${ctimeMs}` : undefined;
  } catch {
    return undefined;
  }
}
