// What a run's calls add up to.
import { findCountedCall, listAnsweredSeats } from "./answers.js";
import type { Audit, Status, Tally } from "./audit.js";
import { listCalls } from "./calls.js";
import { decideReviewStatus } from "./findings/progress.js";
import { isUnanimous, tallyVotes } from "./tally.js";

export function decideStatus(audit: Audit): Status {
  if (audit.kind === "review") return decideReviewStatus(audit);
  const answered = listAnsweredSeats(audit, audit.planned_rounds).length;
  if (answered === audit.seats.length) return "complete";
  return answered >= audit.quorum ? "partial" : "failed";
}

export function countTallies(audit: Audit): Tally[] {
  if (!audit.request?.choices && !audit.request?.short_answer) return [];
  return Array.from({ length: audit.planned_rounds }, (_, index) => index + 1).flatMap((round) => {
    const votes = listAnsweredSeats(audit, round).map((seat) => ({
      seat: seat.id,
      answer: findCountedCall(seat, round)?.answer,
    }));
    return votes.length > 0 ? [tallyVotes(round, votes, audit.weights)] : [];
  });
}

export function isSettledByRound1(audit: Audit): boolean {
  const hasRound1Ended = audit.seats.every(({ rounds: [first, second] }) => first && !first.running && !second);
  if (!audit.rounds_auto || !hasRound1Ended) return false;
  const [tally] = countTallies(audit);
  return tally !== undefined && isUnanimous(tally);
}

export function sumTotals(audit: Audit): Pick<Audit, "usage" | "cost_usd" | "cost_estimated"> {
  const attempts = listCalls(audit).flatMap((round) => [...(round.attempts ?? []), round]);
  const usages = attempts.flatMap((attempt) => attempt.usage ?? []);
  const costs = attempts.flatMap((attempt) => attempt.cost_usd ?? []);
  const sum = (numbers: number[]): number => numbers.reduce((total, next) => total + next, 0);
  const cached = sum(usages.map((usage) => usage.cached_input_tokens ?? 0));
  return {
    ...(usages.length > 0 && {
      usage: {
        input_tokens: sum(usages.map((usage) => usage.input_tokens)),
        output_tokens: sum(usages.map((usage) => usage.output_tokens)),
        ...(cached > 0 && { cached_input_tokens: cached }),
      },
    }),
    ...(costs.length > 0 && { cost_usd: Number(sum(costs).toFixed(8)) }),
    ...(attempts.some((attempt) => attempt.cost_estimated) && { cost_estimated: true }),
  };
}
