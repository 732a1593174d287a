// Which of a seat's answers counts.
import type { Audit, AuditSeat, Round } from "./audit.js";
import { keepsFirstAnswer } from "./short-reply.js";

export function findRound(seat: AuditSeat, round: number): Round | undefined {
  return seat.rounds.find((entry) => entry.round === round);
}

/** The call whose vote counts in a round. */
export function findCountedCall(seat: AuditSeat, round: number): Round | undefined {
  return findRound(seat, keepsFirstAnswer(seat) ? 1 : round);
}

/** The seat's latest answer, which is round 1's when its revision failed or said nothing. */
export function findFinalAnswer(seat: AuditSeat): Round | undefined {
  return keepsFirstAnswer(seat) ? findRound(seat, 1) : seat.rounds.findLast((entry) => entry.ok);
}

export function listAnsweredSeats(audit: Pick<Audit, "seats">, round: number): AuditSeat[] {
  return audit.seats.filter((seat) => findRound(seat, round)?.ok);
}

/** The ids of the calls that hold each seat's last answer. In a review, every answer counts. */
export function listFinalCalls(audit: Audit): string[] {
  if (audit.kind === "review")
    return audit.seats.flatMap(({ rounds }) => rounds.filter(({ ok }) => ok).map(({ id }) => id));
  return audit.seats.flatMap((seat) => findFinalAnswer(seat)?.id ?? []);
}
