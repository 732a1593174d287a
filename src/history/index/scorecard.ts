import * as z from "zod";
import { findFinalAnswer, findRound } from "../../runs/answers.js";
import type { Attempt, Audit, AuditSeat } from "../../runs/audit.js";
import { decisionSchema } from "../../runs/findings/schema.js";
import { answerKey } from "../../runs/tally.js";

const SCORECARD_VERSION = 1;

/** Whether the answer was right in each round; null where there was none to judge. */
const gradesSchema = z.array(z.boolean().nullable());
export type Grades = z.infer<typeof gradesSchema>;

const seatCardSchema = z.object({
  id: z.string(),
  asked_model: z.string().optional(),
  reported_model: z.string().optional(),
  calls: z.array(
    z.object({
      error: z.string().optional(),
      duration_ms: z.number(),
      input_tokens: z.number().optional(),
      output_tokens: z.number().optional(),
      cost_usd: z.number().optional(),
      cost_estimated: z.boolean().optional(),
    }),
  ),
  changed: z.boolean().optional(),
  ranks: z.array(z.number()).describe("Its place in each peer's ranking, from 1."),
  grades: gradesSchema.optional(),
  sided_with: z.boolean().optional(),
  findings: z
    .array(
      z.object({
        key: z.string().describe("The same for one finding throughout a series of reviews."),
        raised: z.boolean(),
        confirmed: z.boolean(),
        alone: z.boolean(),
        decision: decisionSchema.shape.decision.optional(),
      }),
    )
    .optional(),
});
export type SeatCard = z.infer<typeof seatCardSchema>;

/** What one consultation or review adds to the track record. It holds no word of the question or the answers. */
export const scorecardSchema = z.object({
  version: z.literal(SCORECARD_VERSION),
  id: z.string(),
  started_at: z.string(),
  seats: z.array(seatCardSchema),
  grades: gradesSchema.optional().describe("Of the tally's leader; absent while the right answer is unknown."),
});
export type Scorecard = z.infer<typeof scorecardSchema>;

/** An abstention and a tie are wrong answers. A failed call is no answer. */
function gradeRounds(
  audit: Audit,
  findAnswer: (round: number) => { answer?: string | null } | undefined,
): Grades | undefined {
  const right = audit.verdict?.answer;
  if (right === undefined || audit.tally.length === 0) return undefined;
  return Array.from({ length: audit.planned_rounds }, (_, index) => {
    const pick = findAnswer(index + 1);
    return pick ? typeof pick.answer === "string" && answerKey(pick.answer) === answerKey(right) : null;
  });
}

/** Compares the seat's votes. Its own CHANGED line counts only when it did not vote. */
function changedItsMind(seat: AuditSeat): boolean | undefined {
  const [first, second] = [findRound(seat, 1), findRound(seat, 2)];
  if (!first?.ok || !second?.ok) return undefined;
  if (first.answer === undefined || second.answer === undefined) return second.changed;
  return answerKey(first.answer) !== answerKey(second.answer);
}

function summarizeCall({
  ok,
  error,
  duration_ms,
  usage,
  cost_usd,
  cost_estimated,
}: Attempt): SeatCard["calls"][number] {
  return {
    error: ok ? undefined : (error?.code ?? "cancelled"),
    duration_ms,
    input_tokens: usage?.input_tokens,
    output_tokens: usage?.output_tokens,
    cost_usd,
    cost_estimated,
  };
}

/** A finding that --again carried over has no author today, but the user may decide on it only now. */
function summarizeFindings(seat: AuditSeat, { id, review, findings, fixed = [] }: Audit): SeatCard["findings"] {
  return (
    findings &&
    [...findings, ...fixed].flatMap(({ fingerprint, status, found_by, user }) => {
      const isOwn = found_by.includes(seat.id);
      if (!isOwn && !user) return [];
      const key = `${review?.first ?? id} ${fingerprint}`;
      return {
        key,
        raised: isOwn,
        confirmed: status === "confirmed",
        alone: found_by.length === 1,
        decision: user?.decision,
      };
    })
  );
}

export function buildSeatCard(seat: AuditSeat, audit: Audit): SeatCard {
  const rankings = audit.seats.filter((peer) => peer !== seat).map((peer) => findFinalAnswer(peer)?.ranking ?? []);
  return {
    id: seat.id,
    asked_model: seat.model,
    reported_model: seat.rounds.findLast((round) => round.ok && round.model)?.model,
    calls: seat.rounds.flatMap((round) => [...(round.attempts ?? []), round]).map(summarizeCall),
    changed: changedItsMind(seat),
    // A ranking of one peer says nothing.
    ranks: rankings.flatMap((ranking) => (ranking.length > 1 && ranking.indexOf(seat.id) + 1) || []),
    grades: gradeRounds(audit, (round) => seat.rounds.find((entry) => entry.round === round && entry.ok)),
    sided_with: audit.verdict?.sided_with?.includes(seat.id),
    findings: summarizeFindings(seat, audit),
  };
}

/** Undefined for what never counts: the demo, agent and thread runs, and a run that is still going. */
export function buildScorecard(audit: Audit): Scorecard | undefined {
  if (audit.kind === "agent" || audit.kind === "thread" || audit.scripted || audit.status === "running")
    return undefined;
  return {
    version: SCORECARD_VERSION,
    id: audit.id,
    started_at: audit.started_at,
    seats: audit.seats.map((seat) => buildSeatCard(seat, audit)),
    grades: gradeRounds(audit, (round) => {
      const tally = audit.tally.find((entry) => entry.round === round);
      return tally && { answer: tally.leader };
    }),
  };
}
