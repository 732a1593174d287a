import { join } from "node:path";
import * as z from "zod";
import { readErrorMessage, UsageError } from "../../base/errors.js";
import type { Host } from "../../base/host.js";
import { stateFolder } from "../../base/state-folder.js";
import { appendToLedger, readLedger } from "../../runs/ledger.js";
import { acquireLock, type Lock } from "../../runs/lock.js";
import { runFolder } from "../../runs/paths.js";
import { makePrivateFolder } from "../../runs/private-file.js";
import { readRun, type StoredRun } from "../../runs/run-reader.js";
import { type Batch, type PlannedLine, sha256 } from "./plan.js";

const entrySchema = z.object({ version: z.literal(1), fingerprint: z.string(), run: z.string() });

/** Which run each line of a batch file became. It is kept apart from the index, so a batch never waits for that. */
export class BatchMemory {
  private readonly folder: string;
  private readonly ledger: string;
  private runs: Map<string, string> | undefined;

  constructor(
    private readonly batch: Batch,
    private readonly host: Host,
  ) {
    // Every pipe has the same name, so one is known by its first request.
    const identity = /^(stdin$|\/dev\/(stdin|fd\/))/.test(batch.name) ? batch.lines[0]?.fingerprint : batch.name;
    this.folder = join(stateFolder(host), "batches", sha256(identity).slice(0, 16));
    this.ledger = join(this.folder, "runs.jsonl");
  }

  /** Two processes on one file would ask every line twice. */
  lock(): Lock {
    let lock: Lock | undefined;
    try {
      makePrivateFolder(this.folder);
      lock = acquireLock(this.folder);
    } catch (error) {
      throw new UsageError(
        "storage",
        `The batch cannot be saved: ${readErrorMessage(error)}`,
        "Free some space, or set SUPERBRAIN_HOME to a writable folder.",
      );
    }
    if (lock) return lock;
    throw new UsageError(
      "busy",
      `Another process is running the batch from ${this.batch.name}.`,
      "Wait for it, or stop it.",
    );
  }

  /** Undefined also when the run has been pruned or cannot be read. */
  earlierRun({ fingerprint }: PlannedLine): StoredRun | undefined {
    this.runs ??= new Map(readLedger(this.ledger, entrySchema).entries.map((entry) => [entry.fingerprint, entry.run]));
    const id = this.runs.get(fingerprint);
    try {
      return id === undefined ? undefined : readRun(runFolder(this.host, id));
    } catch {
      return undefined;
    }
  }

  remember({ fingerprint }: PlannedLine, run: string): void {
    appendToLedger(this.ledger, [{ version: 1, fingerprint, run } satisfies z.infer<typeof entrySchema>]);
  }
}
