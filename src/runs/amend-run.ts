import { UsageError } from "../base/errors.js";
import type { Audit } from "./audit.js";
import type { RunEvent } from "./journal.js";
import { reopenRun } from "./reopen-run.js";
import type { StoredRun } from "./run-reader.js";

/** Adds the user's judgement to a run that has ended, and returns the new record. */
export async function amendRun({ folder, audit: { stopped } }: StoredRun, event: RunEvent): Promise<Audit> {
  const writer = reopenRun(folder);
  // Its owner died, and the entry must not count as time spent running.
  if (writer.audit().status === "running") writer.append({ type: "run_finished", stopped });
  writer.append(event);
  const updated = await writer.close();
  if (!writer.storageFault) return updated;
  throw new UsageError(
    "storage",
    `That could not be saved: ${writer.storageFault}`,
    "Free some space, and record it again.",
  );
}
