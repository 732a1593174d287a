import { readClock } from "../base/clock.js";
import type { Masker } from "../privacy/secrets.js";
import type { ProgressEvent, TerminalEvent } from "../seats/events.js";
import type { CallInput, CallResult } from "./call.js";
import type { CallName } from "./call-name.js";
import type { RunEvent } from "./journal.js";
import { maskedCopy, ProgressMasker } from "./journal-masking.js";

const RAW_WITHHELD = "[not kept, because the reply held a secret]\n";

/** Where a call is recorded; a RunWriter is one. */
export interface CallLog {
  append(event: RunEvent): void;
  saveRaw(name: CallName, raw: { stdout: string; stderr: string }): void;
}

/** What an answer says. With an `error` it is no usable answer, and the call fails. */
export type Reading = Partial<Omit<CallResult, "ok" | "duration_ms">>;

/** Records one call from start to finish, with secrets masked. Tables, agents and threads all use it. */
export class CallRecorder {
  private readonly startedAt = readClock();
  private readonly progress: ProgressMasker;

  /** The input has been masked, since it is what the seat is sent. */
  constructor(
    private readonly log: CallLog,
    private readonly name: CallName,
    input: CallInput,
    private readonly mask: Masker,
  ) {
    log.append({ type: "call_started", ...name, ...input });
    this.progress = new ProgressMasker(mask, (event) => log.append({ type: "call_progress", ...name, event }));
  }

  accept(event: ProgressEvent): void {
    this.progress.accept(event);
  }

  finish(ending: TerminalEvent, read?: (text: string) => Reading): CallResult {
    this.progress.end();
    const duration_ms = Math.round(readClock() - this.startedAt);
    const { type, raw, stop_reason, ...facts } = maskedCopy({ ...ending, raw: undefined }, this.mask);
    let result: CallResult = { ok: type === "completed", ...facts, duration_ms };
    if (result.text !== undefined && read) result = applyReading(result, read(result.text));
    this.log.append({ type: "call_finished", ...this.name, result });
    if (ending.raw) {
      // A program may print its reply in the pieces in which it came, and no masker can join those.
      const reply = ending.type === "completed" ? ending.text : (ending.partial_text ?? "");
      const hadSecret = this.progress.hadSecret || this.mask(reply).found.length > 0;
      const stdout = hadSecret ? RAW_WITHHELD : this.mask(ending.raw.stdout).text;
      this.log.saveRaw(this.name, { stdout, stderr: this.mask(ending.raw.stderr).text });
    }
    return result;
  }
}

function applyReading(answered: CallResult, reading: Reading): CallResult {
  const warnings = [...(answered.warnings ?? []), ...(reading.warnings ?? [])];
  const result = { ...answered, ...reading, warnings: warnings.length > 0 ? warnings : undefined };
  if (!result.error) return result;
  const { text, ...rest } = result;
  return { ...rest, ok: false, partial_text: text };
}
