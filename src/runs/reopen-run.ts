import { basename } from "node:path";
import { readErrorMessage, UsageError } from "../base/errors.js";
import { STEPS, wordHint } from "../base/hint.js";
import { readJournal } from "./journal-reader.js";
import { acquireLock, type Lock } from "./lock.js";
import { RunWriter } from "./run-writer.js";

export function stillRunning(id: string): UsageError {
  return new UsageError(
    "busy",
    `Run ${id} is still running.`,
    wordHint`Wait for it (${STEPS.wait(id)}), or stop it (${STEPS.cancel(id)}).`,
  );
}

function takeLock(folder: string): Lock {
  let lock: Lock | undefined;
  try {
    lock = acquireLock(folder);
  } catch (error) {
    throw new UsageError(
      "storage",
      `Run ${basename(folder)} cannot be written to: ${readErrorMessage(error)}`,
      "Free some space, or make its folder writable.",
    );
  }
  if (!lock) throw stillRunning(basename(folder));
  return lock;
}

/** Takes a stored run over as its one writer. */
export function reopenRun(folder: string): RunWriter {
  const lock = takeLock(folder);
  try {
    return RunWriter.reopen(folder, lock, readJournal(folder));
  } catch (error) {
    lock.release();
    throw error;
  }
}
