import { UsageError } from "../../base/errors.js";
import { findRepository } from "../../base/repository.js";
import type { Masker } from "../../privacy/secrets.js";
import { ANSWER_STAGE, nameCall } from "../../runs/call-name.js";
import { CallRecorder } from "../../runs/call-recorder.js";
import { RunWriter } from "../../runs/run-writer.js";
import type { ProgressEvent, TerminalEvent } from "../../seats/events.js";
import type { ThreadRecord, TurnReference } from "../state/journal.js";

/** Writes one turn as a run of one seat and one round, which every reader of runs understands. */
export class TurnJournal {
  private readonly writer: RunWriter;
  private readonly recorder: CallRecorder;

  /** `prompt` has been masked. */
  constructor(
    folder: string,
    { id, routine }: TurnReference,
    { id: thread_id, name, backend, settings, cwd }: ThreadRecord,
    prompt: string,
    mask: Masker,
  ) {
    this.writer = RunWriter.create(folder, {
      id,
      kind: "thread",
      routine,
      question: prompt,
      quorum: 1,
      planned_rounds: 1,
      seats: [{ id: backend, label: name, kind: "thread", model: settings.model }],
      repository: findRepository(cwd),
      metadata: { thread_id, thread_name: name },
    });
    this.recorder = new CallRecorder(this.writer, nameCall(ANSWER_STAGE, 1, backend), { prompt }, mask);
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
    this.recorder.accept(event);
  }

  /** Readers see the ending as soon as this has been called. */
  async finish(ending: TerminalEvent): Promise<void> {
    const { error } = this.recorder.finish(ending);
    const stopped = error?.code === "cancelled" ? { reason: "cancelled" as const, message: error.message } : undefined;
    this.writer.append({ type: "run_finished", stopped });
    await this.writer.close();
  }
}
