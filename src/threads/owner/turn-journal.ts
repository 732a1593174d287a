import { UsageError } from "../../base/errors.js";
import type { Masker } from "../../privacy/secrets.js";
import { maskedCopy, ProgressMasker } from "../../runs/journal-masking.js";
import { RunWriter } from "../../runs/run-writer.js";
import type { ProgressEvent, TerminalEvent } from "../../seats/events.js";
import type { ThreadRecord } from "../state/journal.js";

/** Writes one turn as a run of one seat and one round, which every reader of runs understands. */
export class TurnJournal {
  private readonly writer: RunWriter;
  private readonly progress: ProgressMasker;
  private readonly call: { seat: string; round: number };
  private readonly startedAt = performance.now();

  /** `prompt` has been masked. */
  constructor(
    folder: string,
    id: string,
    { id: thread_id, name, backend, settings }: ThreadRecord,
    prompt: string,
    private readonly mask: Masker,
  ) {
    this.writer = RunWriter.create(folder, {
      id,
      kind: "thread",
      question: prompt,
      quorum: 1,
      planned_rounds: 1,
      seats: [{ id: backend, label: name, kind: "thread", model: settings.model }],
      metadata: { thread_id, thread_name: name },
    });
    this.call = { seat: backend, round: 1 };
    this.writer.append({ type: "call_started", ...this.call, prompt });
    this.progress = new ProgressMasker(mask, (event) =>
      this.writer.append({ type: "call_progress", ...this.call, event }),
    );
    const fault = this.writer.storageFault;
    if (fault === undefined) return;
    // The journal is the only way in which the answer could reach anyone.
    void this.writer.close();
    throw new UsageError("storage", `Cannot record the turn: ${fault}`, "Free some space, and try again.");
  }

  /** Whether `superbrain cancel` has been called on the turn's run. */
  stopRequested(): boolean {
    return this.writer.stopRequested();
  }

  accept(event: ProgressEvent): void {
    this.progress.accept(event);
  }

  /** Readers see the ending as soon as this has been called. */
  async finish(ending: TerminalEvent): Promise<void> {
    this.progress.end();
    const { type, raw, ...facts } = maskedCopy(ending, this.mask);
    const duration_ms = Math.round(performance.now() - this.startedAt);
    this.writer.append({
      type: "call_finished",
      ...this.call,
      result: { ok: type === "completed", duration_ms, ...facts },
    });
    const error = "error" in facts ? facts.error : undefined;
    const stopped = error?.code === "cancelled" ? { reason: "cancelled" as const, message: error.message } : undefined;
    this.writer.append({ type: "run_finished", stopped });
    await this.writer.close();
  }
}
