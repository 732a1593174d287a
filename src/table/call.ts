import { messageOf } from "../base/errors.js";
import type { CallResult, Peers } from "../runs/call.js";
import { maskedCopy, ProgressMasker } from "../runs/journal-masking.js";
import type { Conversation } from "../seats/backend.js";
import type { SeatError, TerminalEvent } from "../seats/events.js";
import { failed, seatError } from "../seats/seat-error.js";
import { isTerminal } from "../seats/terminal-event.js";
import type { CallName, Player, Sitting } from "./sitting.js";
import { readStance } from "./stance.js";

export interface Question {
  player: Player;
  name: CallName;
  conversation: Conversation;
  prompt: string;
  peers?: Peers | undefined;
  /** Called when the seat first shows that it is up. */
  onStarted?(): void;
}

export interface RunningCall {
  /** Whether the seat answered. Never rejects. */
  readonly answered: Promise<boolean>;
  /** Ends the call, with `why` as its error unless it has finished by itself. */
  cut(why: SeatError): void;
}

function ownTimeout({ timeoutS }: Player, { limits }: Sitting): [number, SeatError] {
  const seconds = timeoutS ?? limits.seat_timeout_s;
  const hint =
    timeoutS === undefined ? "Raise --timeout or limits.seat_timeout_s." : "Raise --timeout or this seat's timeout_s.";
  return [seconds, seatError("timeout", `No answer within ${seconds} s.`, hint)];
}

function resultOf(sitting: Sitting, { name, peers }: Question, ending: TerminalEvent): Omit<CallResult, "duration_ms"> {
  const { type, raw, ...facts } = maskedCopy({ ...ending, raw: undefined }, sitting.mask);
  if (!("text" in facts)) return { ok: false, ...facts };
  if (name.chair) return { ok: true, ...facts };
  const { choices, short_answer: shortAnswer } = sitting.header.request ?? {};
  const stance = readStance(facts.text, { choices, shortAnswer, peers });
  // A blind reviewer ranks its own answer without knowing it.
  const ranking = stance.ranking?.filter((seat) => seat !== name.seat);
  return { ok: true, ...facts, ...stance, ranking, ...sitting.inspect(facts.text) };
}

/** Asks one seat once, within its time limit, and records the call from start to finish. */
export function startCall(sitting: Sitting, question: Question): RunningCall {
  const { name, prompt, peers } = question;
  const stopper = new AbortController();
  let whyCut: SeatError | undefined;
  let lastNotice: string | undefined;
  const cut = (why: SeatError): void => {
    whyCut ??= why;
    stopper.abort();
  };

  const listen = async (progress: ProgressMasker): Promise<TerminalEvent> => {
    for await (const event of question.conversation.turn(prompt, stopper.signal)) {
      if (isTerminal(event)) return event;
      if (event.type === "started") question.onStarted?.();
      if (event.type === "notice") lastNotice = event.message;
      progress.accept(event);
    }
    return failed("exit_failure", "It ended without a result.");
  };

  const run = async (): Promise<boolean> => {
    const startedAt = performance.now();
    sitting.record({ type: "call_started", ...name, prompt, ...(peers && { peers }) });
    const [seconds, timeout] = ownTimeout(question.player, sitting);
    const timer = setTimeout(cut, seconds * 1000, timeout);
    const progress = new ProgressMasker(sitting.mask, (event) =>
      sitting.record({ type: "call_progress", ...name, event }),
    );
    let ending = await listen(progress).catch((error: unknown) => failed("exit_failure", messageOf(error)));
    clearTimeout(timer);
    progress.end();
    if (ending.type === "failed" && ending.error.code === "cancelled" && whyCut) {
      ending = {
        ...ending,
        error: { ...whyCut, message: whyCut.message + (lastNotice ? ` It last said: ${lastNotice}` : "") },
      };
    }
    const duration_ms = Math.round(performance.now() - startedAt);
    sitting.record({ type: "call_finished", ...name, result: { ...resultOf(sitting, question, ending), duration_ms } });
    if (ending.raw) sitting.keepRaw(name, ending.raw);
    return ending.type === "completed";
  };

  return { answered: run(), cut };
}
