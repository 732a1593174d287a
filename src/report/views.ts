import { listed } from "../base/text.js";
import type { Attempt, Audit, AuditSeat, Tally } from "../runs/audit.js";
import { finalAnswerOf, roundOf, seatsThatAnswered } from "../runs/fold.js";
import { answerKey } from "../runs/tally.js";
import { inline, section } from "./outcome.js";

const ANSWER_CHARS = 80;
const SENTENCE_CHARS = 320;

function same(a: string | null | undefined, b: string | null | undefined): boolean {
  return typeof a === "string" && typeof b === "string" && answerKey(a) === answerKey(b);
}

function labelsOf(seats: AuditSeat[]): string {
  return listed(seats.map(({ label }) => label));
}

/** A reviewer's sentence on one line, with the names of the seats that it knew as Peer A, B and C. */
function sentence(audit: Audit, { peers }: Attempt, text: string): string {
  const seatBehind = (label: string): string | undefined => peers?.find((peer) => peer.label === label)?.seat;
  return inline(
    text.replace(/\bPeer [A-D]\b/g, (label) => audit.seats.find(({ id }) => id === seatBehind(label))?.label ?? label),
    SENTENCE_CHARS,
  );
}

export function positions(audit: Audit): string[] {
  const lines = audit.seats.flatMap((seat) => {
    const final = finalAnswerOf(seat);
    if (!final) return [];
    const details = [
      final.answer && inline(final.answer, ANSWER_CHARS),
      final.confidence && `confidence ${inline(final.confidence, 20)}`,
      final.round < audit.planned_rounds && "round 1 only",
    ].filter(Boolean);
    const view = final.position
      ? sentence(audit, final, final.position)
      : `No position stated. It begins: ${inline(final.text ?? "", 160)}`;
    return [`- **${seat.label}**${details.length > 0 ? ` (${details.join("; ")})` : ""}: ${view}`];
  });
  return section("Positions", lines);
}

function splitLine(audit: Audit, { round, counts, leader, abstained, tie_broken }: Tally): string {
  const voters = seatsThatAnswered(audit, round);
  const groups = Object.entries(counts)
    .sort(([, a], [, b]) => b - a)
    .map(
      ([answer, count]) =>
        `${count} for ${inline(answer, ANSWER_CHARS)} (${labelsOf(voters.filter((seat) => same(roundOf(seat, round)?.answer, answer)))})`,
    );
  const silent =
    abstained.length > 0 ? [`${labelsOf(voters.filter(({ id }) => abstained.includes(id)))} abstained`] : [];
  const tie = leader === null && groups.length > 0 ? " A tie." : "";
  const broken = tie_broken
    ? ` A tie, which the seats' recorded accuracy decides for ${inline(leader ?? "", ANSWER_CHARS)}.`
    : "";
  return `- Round ${round}: ${[...groups, ...silent].join("; ")}.${tie}${broken}`;
}

export function split(audit: Audit): string[] {
  return section(
    "Split",
    audit.tally.map((tally) => splitLine(audit, tally)),
  );
}

export function changes(audit: Audit): string[] {
  const kept: AuditSeat[] = [];
  const lines = seatsThatAnswered(audit, 2).flatMap((seat) => {
    const [before, after] = [roundOf(seat, 1), roundOf(seat, 2)];
    const moved =
      before?.answer && after?.answer && !same(before.answer, after.answer)
        ? `${inline(before.answer, ANSWER_CHARS)} → ${inline(after.answer, ANSWER_CHARS)}`
        : undefined;
    if (!moved && !after?.changed) {
      if (after?.changed === false || same(before?.answer, after?.answer)) kept.push(seat);
      return [];
    }
    const reason = after?.change_reason ? sentence(audit, after, after.change_reason) : "It stated no reason.";
    return [`- **${seat.label}** (${moved ?? "revised"}): ${reason}`];
  });
  return section("Changes", kept.length > 0 ? [...lines, `- No change: ${labelsOf(kept)}.`] : lines);
}

export function dissent(audit: Audit): string[] {
  const answered = audit.seats.filter(finalAnswerOf);
  if (answered.length < 2) return [];
  const last = audit.tally.at(-1);
  if (!last)
    return section("Dissent", [
      "Agreement on an open question is not counted: compare the positions above. With --choice, it is.",
    ]);
  // A seat whose revision failed still holds its first answer, and that is dissent too.
  const voters = answered.filter((seat) => finalAnswerOf(seat)?.answer !== undefined);
  const lines = voters.flatMap((seat) => {
    const final = finalAnswerOf(seat);
    const { answer = "", position } = final ?? {};
    return same(answer, last.leader)
      ? []
      : [
          `- **${seat.label}** holds ${inline(answer, ANSWER_CHARS)}${final && position ? `: ${sentence(audit, final, position)}` : "."}`,
        ];
  });
  if (lines.length > 0) return section("Dissent", lines);
  const unanimous = `None: all ${answered.length} final answers are ${inline(last.leader ?? "", ANSWER_CHARS)}.`;
  return section("Dissent", [
    voters.length === answered.length
      ? unanimous
      : `Unknown: only ${voters.length} of ${answered.length} seats gave an answer that could be counted.`,
  ]);
}

export function ranking(audit: Audit): string[] {
  // A ranking of one peer says nothing.
  const rankings = audit.seats.map((seat) => roundOf(seat, 2)?.ranking ?? []).filter((order) => order.length > 1);
  const ranked = audit.seats.flatMap(({ id, label }) => {
    const places = rankings.map((order) => order.indexOf(id) + 1).filter(Boolean);
    return places.length > 0
      ? [{ label, places, mean: places.reduce((sum, place) => sum + place) / places.length }]
      : [];
  });
  const lines = ranked
    .sort((a, b) => a.mean - b.mean)
    .map(({ label, places, mean }) => `- ${label}: mean place ${mean.toFixed(1)} (${places.sort().join(", ")})`);
  return section("Peers' ranking", lines);
}
