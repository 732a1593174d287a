import type { Attempt, AuditSeat } from "./audit.js";

/** In bytes, so that it means about as much in Chinese as in English. */
const SHORT_BYTES = 600;

/** A reply this short, if it has no closing lines, is most likely a preamble, a request for more or a refusal. */
export function isShortReply(text: string): boolean {
  return new TextEncoder().encode(text.slice(0, SHORT_BYTES)).length < SHORT_BYTES;
}

function statesNothing({ text = "", position, answer, confidence, changed, ranking, output }: Attempt): boolean {
  return isShortReply(text) && [position, answer, confidence, changed, ranking, output].every((it) => it === undefined);
}

/** Whether the seat's round 2 reply is too slight to replace its first answer. */
export function keepsFirstAnswer({ rounds: [first, second] }: AuditSeat): boolean {
  // Only a consultation's round 2 has peers, and only that asks for closing lines.
  if (!first?.ok || !second?.ok || !second.peers) return false;
  return statesNothing(second) && !statesNothing(first);
}
