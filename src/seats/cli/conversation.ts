import { messageOf } from "../../base/errors.js";
import type { Conversation, OpenOptions } from "../backend.js";
import type { Failed, ProgressEvent, SeatError, TerminalEvent, TurnEvent } from "../events.js";
import { findRejectedOption } from "../launch/rejected-option.js";
import { failed } from "../seat-error.js";
import { openConversation } from "../turns.js";
import type { SeatProgram, Started } from "./seat-program.js";

export class CliConversation implements Conversation {
  private early: Started | undefined;
  private closed = false;
  private readonly turns = openConversation(({ prompt, signal, emit }) =>
    this.call(prompt, signal, emit).catch((error: unknown) =>
      failed(
        "exit_failure",
        `Its folder could not be set up: ${messageOf(error)}`,
        "Set TMPDIR to a writable folder with free space.",
      ),
    ),
  );
  private readonly cleanUps: Promise<void>[] = [];

  constructor(
    private readonly program: SeatProgram,
    private readonly unavailable: SeatError | undefined,
    private readonly options: OpenOptions = {},
  ) {}

  turn(prompt: string, signal: AbortSignal): AsyncIterable<TurnEvent> {
    return this.turns.turn(prompt, signal);
  }

  warm(): void {
    if (!this.program.found || this.closed) return;
    try {
      this.early ??= this.program.startEarly(this.program.found);
    } catch {
      // The turn starts a process of its own, and reports the fault if it lasts.
    }
  }

  async close(): Promise<void> {
    this.closed = true;
    if (this.early) this.retire(this.early);
    this.early = undefined;
    await this.turns.close();
    await Promise.all(this.cleanUps);
  }

  private async call(
    prompt: string,
    signal: AbortSignal,
    onEvent: (event: ProgressEvent) => void,
  ): Promise<TerminalEvent> {
    const { found, adjustments } = this.program;
    if (!found)
      return { type: "failed", error: this.unavailable ?? failed("not_installed", "It is not installed.").error };
    const unprepared = await this.program.prepare(signal);
    while (!signal.aborted) {
      const early = this.takeEarly();
      const started = unprepared ?? early ?? this.program.start(found, prompt);
      if ("error" in started) return started;
      const outcome = await started.process.ask(started.buildInput(prompt), signal, onEvent);
      this.retire(started);
      if (outcome.type === "completed")
        return adjustments.length > 0 ? { ...outcome, warnings: [...adjustments] } : outcome;
      // Only a program that stopped before it could call a model is ever started again.
      const stoppedShort = outcome.error.code === "exit_failure" && !started.process.begun;
      if (!stoppedShort || !(early || (await this.program.adaptTo(outcome, signal)))) return this.addHint(outcome);
    }
    return failed("cancelled", "It was stopped.");
  }

  private addHint(failure: Failed): Failed {
    const { code, message } = failure.error;
    const { executable } = this.program.seat;
    const option = code === "exit_failure" ? findRejectedOption(message) : undefined;
    const unsafeToDrop = `This version of ${executable} rejects ${option}, and without it the seat might get tools or write files. Upgrade SuperBrain or ${executable}, or change the seat's args.`;
    const hint = option ? unsafeToDrop : code === "not_logged_in" ? this.program.loginHint() : undefined;
    return hint ? { ...failure, error: { code, message, hint } } : failure;
  }

  private takeEarly(): Started | undefined {
    const { early } = this;
    this.early = undefined;
    if (!early?.process.hasExited) return early;
    this.retire(early);
    return undefined;
  }

  /** In the background, so that no round waits for a slow exit. */
  private retire({ process, folder }: Started): void {
    this.cleanUps.push(
      process.end().then(async (warning) => {
        await folder.removeInBackground();
        if (warning) this.options.onLateWarning?.(warning);
      }),
    );
  }
}
