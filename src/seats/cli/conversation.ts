import { readErrorMessage } from "../../base/errors.js";
import type { Conversation, OpenOptions, TurnExtras } from "../backend.js";
import type { Failed, ProgressEvent, SeatError, TerminalEvent, TurnEvent } from "../events.js";
import { findRejectedOption } from "../launch/rejected-option.js";
import { failed, hasUsualHint } from "../seat-error.js";
import { openConversation } from "../turns.js";
import { isSameLaunch, type PromptDelivery } from "./delivery.js";
import type { SeatProgram, Started } from "./seat-program.js";
import { explainShim } from "./shim.js";

export class CliConversation implements Conversation {
  private early: Started | undefined;
  private closed = false;
  private readonly turns = openConversation(({ prompt, extras, signal, emit }) =>
    this.call(prompt, extras, signal, emit).catch((error: unknown) =>
      failed(
        "exit_failure",
        `Its folder could not be set up: ${readErrorMessage(error)}`,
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

  turn(prompt: string, signal: AbortSignal, extras?: TurnExtras): AsyncIterable<TurnEvent> {
    return this.turns.turn(prompt, signal, extras);
  }

  warm(extras: TurnExtras = {}): void {
    if (!this.program.found || this.closed) return;
    try {
      this.early ??= this.program.startEarly(this.program.found, extras);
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
    extras: TurnExtras,
    signal: AbortSignal,
    onEvent: (event: ProgressEvent) => void,
  ): Promise<TerminalEvent> {
    const { found, setup } = this.program;
    if (!found)
      return { type: "failed", error: this.unavailable ?? failed("not_installed", "It is not installed.").error };
    const unprepared = await setup.prepare(found, signal);
    while (!signal.aborted) {
      const delivery = this.program.planDelivery(extras);
      const early = this.takeEarly(delivery);
      const started = unprepared ?? early ?? this.program.start(found, prompt, extras);
      if ("error" in started) return started;
      const input = delivery.buildInput?.(prompt) ?? started.buildInput(prompt);
      const outcome = await started.process.ask(input, signal, onEvent);
      this.retire(started);
      if (outcome.type === "completed")
        return setup.adjustments.length > 0 ? { ...outcome, warnings: [...setup.adjustments] } : outcome;
      const shim =
        started.process.begun || signal.aborted ? undefined : explainShim(this.program.seat, outcome.raw?.stderr ?? "");
      if (shim) return { ...outcome, error: { code: "exit_failure", ...shim } };
      // Only a program that stopped before it could call a model is ever started again.
      const stoppedShort = outcome.error.code === "exit_failure" && !started.process.begun;
      if (!stoppedShort) return this.addHint(outcome);
      if (early) continue;
      await setup.learnFrom(outcome, found, signal);
      // A call that runs beside this one may have learnt it first.
      const adapted = setup.adaptations > started.adaptations;
      if (!adapted && !this.program.giveUpCacheMark(delivery, extras)) return this.addHint(outcome);
    }
    return failed("cancelled", "It was stopped.");
  }

  private addHint(failure: Failed): Failed {
    const { code, message } = failure.error;
    const { executable } = this.program.seat;
    const option = code === "exit_failure" ? findRejectedOption(message) : undefined;
    const unsafeToDrop = `This version of ${executable} rejects ${option}, and without it the seat might get tools or write files. Upgrade SuperBrain or ${executable}, or change the seat's args.`;
    const needsLogin = code === "not_logged_in" && hasUsualHint(failure.error);
    const hint = option ? unsafeToDrop : needsLogin ? this.program.loginHint() : undefined;
    return hint ? { ...failure, error: { code, message, hint } } : failure;
  }

  private takeEarly(delivery: PromptDelivery): Started | undefined {
    const { early } = this;
    this.early = undefined;
    if (!early || (!early.process.hasExited && isSameLaunch(early.delivery, delivery))) return early;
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
