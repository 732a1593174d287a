import { setDeadline } from "../base/deadline.js";
import { readErrorMessage } from "../base/errors.js";
import type { CallRecorder, Reading } from "../runs/call-recorder.js";
import type { Conversation, TurnExtras } from "../seats/backend.js";
import type { SeatError, TerminalEvent } from "../seats/events.js";
import { failed, seatError } from "../seats/seat-error.js";
import { isTerminal } from "../seats/terminal-event.js";
import { cleanReply } from "./reply.js";
import type { TableSeat } from "./stage.js";

export interface Call {
  seat: TableSeat;
  conversation: Conversation;
  prompt: string;
  extras: TurnExtras;
  recorder: CallRecorder;
  read(text: string): Reading;
  /** The limit for a seat that has none of its own. */
  defaultTimeoutS: number;
  /** Called when the seat first shows that it is up. */
  onStarted(): void;
}

export interface RunningCall {
  /** Resolves once the call's result is on record. */
  readonly finished: Promise<void>;
  /** Ends the call, with `why` as its error unless it has finished by itself. */
  cut(why: SeatError): void;
}

/** Asks one seat once, within its time limit. */
export function startCall(call: Call): RunningCall {
  const { seat, recorder } = call;
  const stopper = new AbortController();
  let whyCut: SeatError | undefined;
  let lastNotice: string | undefined;
  const cut = (why: SeatError): void => {
    whyCut ??= why;
    stopper.abort();
  };

  const listen = async (): Promise<TerminalEvent> => {
    for await (const event of call.conversation.turn(call.prompt, stopper.signal, call.extras)) {
      if (isTerminal(event)) return event;
      if (event.type === "started") call.onStarted();
      if (event.type === "notice") lastNotice = event.message;
      recorder.accept(event);
    }
    return failed("exit_failure", "It ended without a result.");
  };

  const explainCut = (ending: TerminalEvent): TerminalEvent => {
    if (ending.type !== "failed" || ending.error.code !== "cancelled" || !whyCut) return ending;
    const lastWords = lastNotice ? ` It last said: ${lastNotice}` : "";
    return { ...ending, error: { ...whyCut, message: whyCut.message + lastWords } };
  };

  const run = async (): Promise<void> => {
    const seconds = seat.timeoutS ?? call.defaultTimeoutS;
    const setting = seat.timeoutS === undefined ? "limits.seat_timeout_s" : "this seat's timeout_s";
    const timeout = seatError("timeout", `No answer within ${seconds} s.`, `Raise --timeout or ${setting}.`);
    const cancelDeadline = setDeadline(() => cut(timeout), seconds * 1000);
    const ending = await listen().catch((error: unknown) => failed("exit_failure", readErrorMessage(error)));
    cancelDeadline();
    // An answer is worth more than its price, so a fault in the price list only leaves the cost unknown.
    const cost = await seat.priceCall?.(call.prompt, ending).catch(() => undefined);
    recorder.finish(cleanReply(explainCut({ ...ending, ...cost })), call.read);
  };

  return { finished: run(), cut };
}
