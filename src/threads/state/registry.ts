import { existsSync } from "node:fs";
import { readErrorMessage, UsageError } from "../../base/errors.js";
import type { Host } from "../../base/host.js";
import { formatJsonLine } from "../../base/json-lines.js";
import { JournalFile } from "../../runs/journal-file.js";
import { writeAtomically } from "../../runs/private-file.js";
import {
  applyEntry,
  listHeldSessions,
  readThreads,
  type StoredThread,
  THREADS_VERSION,
  type ThreadEntry,
  type ThreadState,
  threadJournalPath,
} from "./journal.js";
import { turnFolder } from "./views.js";

function toEntries({ record, turns, queue }: StoredThread): ThreadEntry[] {
  const thread_id = record.id;
  return [
    { type: "thread_saved", thread: record },
    ...turns.map((turn) => ({ type: "turn_started" as const, thread_id, turn })),
    ...queue.map((turn) => ({ type: "turn_queued" as const, thread_id, turn })),
  ];
}

/** The one writer of the threads' journal. The caller holds the owner's lock. */
export class Registry {
  readonly state: ThreadState;
  private readonly file: JournalFile;

  constructor(private readonly host: Host) {
    this.state = readThreads(host);
    this.file = new JournalFile(threadJournalPath(host), this.rewrite());
  }

  /** Nothing changes unless it has been stored. */
  record(change: ThreadEntry): void {
    try {
      this.file.append(change);
    } catch (error) {
      throw new UsageError(
        "storage",
        `Cannot save the thread: ${readErrorMessage(error)}`,
        "Free some space, and try again.",
      );
    }
    this.file.flush();
    applyEntry(this.state, change);
  }

  async close(): Promise<void> {
    await this.file.close();
    try {
      this.rewrite();
    } catch {
      // Rewriting only saves space: the journal already holds every change.
    }
  }

  /** Keeps only what still counts, so that reading stays quick and prompts leave the file with their queue. */
  private rewrite(): number {
    const { threads, reports, sessions } = this.state;
    for (const { record, turns, queue } of threads.values()) {
      // A seat's thread goes when its consultation has been pruned.
      const isPruned =
        record.seat && turns.length > 0 && !turns.some((turn) => existsSync(turnFolder(this.host, turn)));
      if (isPruned && queue.length === 0) threads.delete(record.id);
    }
    const held = listHeldSessions(this.state);
    const entries: ThreadEntry[] = [
      { type: "format", version: THREADS_VERSION },
      ...[...threads.values()].flatMap(toEntries),
      ...[...reports.values()].map((report) => ({ type: "report_tagged" as const, report })),
      ...[...sessions].filter((id) => !held.has(id)).map((id) => ({ type: "session_used" as const, id })),
    ];
    const text = entries.map(formatJsonLine).join("");
    writeAtomically(threadJournalPath(this.host), text);
    return Buffer.byteLength(text);
  }
}
