import { randomBytes } from "node:crypto";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { readClock } from "../base/clock.js";
import { readErrorMessage } from "../base/errors.js";
import { PRIVATE_FILE } from "../base/state-folder.js";
import { JOURNAL_VERSION } from "../base/version.js";
import { guard } from "../process/watchdog.js";
import type { Audit } from "./audit.js";
import type { CallName } from "./call-name.js";
import { foldJournal } from "./fold.js";
import type { RunHeader, Stop } from "./header.js";
import { hintAtChange } from "./index-hints.js";
import type { JournalEntry, RunEvent } from "./journal.js";
import { JournalFile } from "./journal-file.js";
import type { JournalSlice } from "./journal-reader.js";
import { acquireLock, type Lock } from "./lock.js";
import { auditPath, journalPath, reservePath } from "./paths.js";
import { makePrivateFolder, writeAtomically } from "./private-file.js";
import { storageStop } from "./stop.js";

const RESERVE_BYTES = 1_000_000;

export function writeAudit(folder: string, audit: Audit): void {
  writeAtomically(auditPath(folder), `${JSON.stringify(audit, null, 2)}\n`);
}

/**
 * The one writer of a run. No storage fault makes it throw: entries stay in memory, so that paid answers still reach
 * the caller, and they are written later if the disk recovers. Mask text before handing it over.
 */
export class RunWriter {
  /** Why the folder is missing something, while it is. */
  storageFault: string | undefined;
  private readonly journal: JournalEntry[];
  private written: number;
  private hasReserve = false;
  /** The fault for which the reserve was given up. The journal is whole, but has little room left. */
  private shortage: string | undefined;
  private lastStamp: { time: number; uptime: number };
  private file: JournalFile | undefined;
  private readonly releaseGuard: () => void;

  private constructor(
    readonly folder: string,
    private lock: Lock | undefined,
    earlier: JournalSlice | undefined,
  ) {
    this.journal = [...(earlier?.entries ?? [])];
    this.written = this.journal.length;
    this.lastStamp = { time: Date.parse(this.journal.at(-1)?.at ?? "") || 0, uptime: readClock() };
    this.releaseGuard = guard({ run: folder });
    this.storing(() => {
      makePrivateFolder(folder);
      this.lock ??= acquireLock(folder);
      this.file = new JournalFile(journalPath(folder), earlier?.offset);
    });
  }

  static create(folder: string, run: RunHeader): RunWriter {
    const writer = new RunWriter(folder, undefined, undefined);
    writer.append({ type: "run_started", version: JOURNAL_VERSION, run });
    return writer;
  }

  /** Goes on with a journal that was read under `lock`. */
  static reopen(folder: string, lock: Lock, earlier: JournalSlice): RunWriter {
    hintAtChange(folder);
    return new RunWriter(folder, lock, earlier);
  }

  get entries(): readonly JournalEntry[] {
    return this.journal;
  }

  audit(): Audit {
    const audit = foldJournal(this.journal);
    if (!audit) throw new Error(`The journal in ${this.folder} does not start with run_started.`);
    return audit;
  }

  /** Whether `cancel` has been called on this run. */
  stopRequested(): boolean {
    return this.lock?.stopRequested() ?? false;
  }

  append(event: RunEvent): JournalEntry {
    const entry = { seq: (this.journal.at(-1)?.seq ?? 0) + 1, at: this.stamp(), ...event };
    this.journal.push(entry);
    this.catchUp();
    if (event.type === "call_finished") this.file?.flush();
    if (event.type === "run_started" || event.type === "run_resumed") this.saveAudit();
    return entry;
  }

  /** Sets some of the disk aside, so that calls which are running when it fills can still store their answers. */
  reserveSpace(): void {
    try {
      writeFileSync(reservePath(this.folder), randomBytes(RESERVE_BYTES), { mode: PRIVATE_FILE });
      this.hasReserve = true;
    } catch {
      this.freeReserve();
    }
  }

  /** A reason to pay for no further answer, since it could not be stored. */
  storageStop(): Stop | undefined {
    const fault = this.storageFault ?? this.shortage;
    return fault === undefined ? undefined : storageStop(fault);
  }

  /** Keeps a call's output beside the journal, in raw/. */
  saveRaw({ call, seat, round, part }: CallName, raw: { stdout: string; stderr: string }): void {
    if (this.shortage !== undefined) return;
    const attempt = this.journal.filter((entry) => entry.type === "call_started" && entry.call === call).length;
    const name = `${seat}.round-${round}${part === undefined ? "" : `.part-${part}`}.attempt-${attempt}`;
    try {
      makePrivateFolder(join(this.folder, "raw"));
      for (const [stream, text] of Object.entries(raw)) {
        if (text) writeFileSync(join(this.folder, "raw", `${name}.${stream}`), text, { mode: PRIVATE_FILE });
      }
    } catch {
      // Only an aid to debugging; a fault that matters shows in the journal's own writes.
    }
  }

  /** Writes the audit record, lets go of the run, and returns the record with a warning if it could not be stored. */
  async close(): Promise<Audit> {
    if (this.hasReserve) this.freeReserve();
    this.catchUp();
    const audit = this.saveAudit();
    await this.file?.close().catch(() => {});
    this.lock?.release(this.storageFault);
    this.releaseGuard();
    if (this.storageFault) {
      audit.unsaved = true;
      audit.warnings.push(
        `This run could not be fully saved (${this.storageFault}), so keep this output. Free some space, or set SUPERBRAIN_HOME to a writable folder.`,
      );
    }
    return audit;
  }

  private freeReserve(): void {
    this.hasReserve = false;
    this.storing(() => rmSync(reservePath(this.folder), { force: true }));
  }

  /** The time now. If the clock is set back, stamps go on from the last one, so that no duration is negative. */
  private stamp(): string {
    const uptime = readClock();
    const time = Math.max(Date.now(), this.lastStamp.time + uptime - this.lastStamp.uptime);
    this.lastStamp = { time, uptime };
    return new Date(time).toISOString();
  }

  private saveAudit(): Audit {
    const audit = this.audit();
    if (this.file) this.storing(() => writeAudit(this.folder, audit));
    return audit;
  }

  private catchUp(): void {
    const { file } = this;
    if (!file) return;
    this.storageFault = undefined;
    this.storing(() => {
      for (; this.written < this.journal.length; this.written++) file.append(this.journal[this.written]);
    });
    if (this.storageFault === undefined || !this.hasReserve) return;
    this.shortage = this.storageFault;
    this.freeReserve();
    this.catchUp();
  }

  private storing(action: () => void): void {
    try {
      action();
    } catch (error) {
      this.storageFault = readErrorMessage(error);
    }
  }
}
