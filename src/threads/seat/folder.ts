import { randomBytes } from "node:crypto";
import { existsSync, lstatSync, mkdirSync, realpathSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { readClock } from "../../base/clock.js";
import type { Environment } from "../../base/host.js";
import { PRIVATE_FOLDER } from "../../base/state-folder.js";
import { removeTempFolder } from "../../process/temp-folder.js";
import { guard } from "../../process/watchdog.js";
import { failed } from "../../seats/seat-error.js";
import { SessionError } from "../../seats/session/driver.js";

const REAPING_MS = 8000;

/**
 * The CLIs file a conversation under its folder, so a seat's thread gets the same path whenever its program starts.
 * The folder exists only while the program runs. Its name belongs to no process, so the sweep goes by its age.
 */
export function newSeatFolderPath(env: Environment): string {
  return join(realpathSync(env.TMPDIR || tmpdir()), `superbrain-seat-0-thread-${randomBytes(3).toString("hex")}`);
}

/** Returns what removes it again. */
export async function makeSeatFolder(path: string): Promise<() => void> {
  // A killed owner's watchdog is about to remove it, and would take the files that keep the seat tool-less.
  for (const deadline = readClock() + REAPING_MS; existsSync(path) && readClock() < deadline; ) await sleep(50);
  mkdirSync(path, { recursive: true, mode: PRIVATE_FOLDER });
  const stats = lstatSync(path);
  // Anyone could have seen the name, and taken it while the folder was away.
  if (!stats.isDirectory() || stats.uid !== (process.getuid?.() ?? stats.uid)) {
    throw new SessionError(failed("exit_failure", `${path} belongs to somebody else.`, "Have it removed."));
  }
  const release = guard({ folder: path });
  return () => {
    removeTempFolder(path);
    release();
  };
}
