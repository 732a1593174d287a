import type { SeatError } from "../seats/events.js";
import { seatError } from "../seats/seat-error.js";
import { type Question, startCall } from "./call.js";
import type { Sitting } from "./sitting.js";

export interface RoundRules {
  /** Answers that an earlier sitting got for this round. */
  kept: number;
  /** Aborts when the whole consultation must stop. */
  stop: AbortSignal;
  whyStopped(): SeatError;
  /** After this long, seats beyond the quorum are given up, so that the next round has time. */
  shareMs?: number | undefined;
}

/** Asks every seat at once, and resolves when each has answered, failed or been given up. */
export async function playRound(
  sitting: Sitting,
  questions: Question[],
  { kept, stop, whyStopped, shareMs }: RoundRules,
): Promise<void> {
  if (stop.aborted) return;
  const { grace_s, total_timeout_s } = sitting.limits;
  const calls = questions.map((question) => startCall(sitting, question));
  const cutAll = (why: SeatError): void => {
    for (const call of calls) call.cut(why);
  };
  const onStop = (): void => cutAll(whyStopped());
  stop.addEventListener("abort", onStop);
  if (stop.aborted) onStop();

  let answers = kept;
  let shareSpent = false;
  let graceTimer: NodeJS.Timeout | undefined;
  // Without a quorum there is no next round to save time for, so the seats may then go on.
  const enforceShare = (): void => {
    if (!shareSpent || answers < sitting.header.quorum) return;
    const message = `No answer within half of the ${total_timeout_s} s total; the rest is kept for round 2.`;
    cutAll(seatError("timeout", message, "Raise --total-timeout or limits.total_timeout_s."));
  };
  const spendShare = (): void => {
    shareSpent = true;
    enforceShare();
  };
  const shareTimer = shareMs === undefined ? undefined : setTimeout(spendShare, shareMs);

  const onAnswers = (): void => {
    enforceShare();
    if (grace_s === undefined || answers < sitting.header.quorum) return;
    const late = seatError(
      "timeout",
      `No answer within ${grace_s} s of the quorum's.`,
      "Raise --grace or limits.grace_s, or leave it out.",
    );
    graceTimer ??= setTimeout(cutAll, grace_s * 1000, late);
  };

  onAnswers();
  await Promise.all(
    calls.map(async (call) => {
      if (await call.answered) answers++;
      onAnswers();
    }),
  );
  clearTimeout(shareTimer);
  clearTimeout(graceTimer);
  stop.removeEventListener("abort", onStop);
}
