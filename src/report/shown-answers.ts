import type { AuditSeat } from "../runs/audit.js";
import type { Point } from "../runs/points/schema.js";
import { answerKey } from "../runs/tally.js";
import type { Conclusions, Position } from "./conclusions.js";

export interface ShownAnswer {
  seat: AuditSeat;
  /** Why it is shown, when others are not. */
  role?: string;
}

function findVerdict({ verdicts }: Point, { seat }: Position): string | undefined {
  return verdicts.find((verdict) => verdict.seat === seat.id)?.verdict;
}

/** It rejects a point that the first answer rests on, or stands alone by one that its own rests on. */
function dissentsOn(point: Point, position: Position, first: Position): boolean {
  const restsOn = (author: Position): boolean =>
    point.raised_by.includes(author.seat.id) && findVerdict(point, author) === "agree";
  const isAlone = point.verdicts.filter(({ verdict }) => verdict === "agree").length === 1;
  return (
    (restsOn(first) && findVerdict(point, position) === "disagree") ||
    (restsOn(position) && isAlone && findVerdict(point, first) === "disagree")
  );
}

/** The best ranked of the seats that dissent on a point speaks for them. */
function chooseByPoints(first: Position, rest: readonly Position[], { points }: Conclusions): ShownAnswer[] {
  const speakers = new Set(points.map((point) => rest.find((position) => dissentsOn(point, position, first))));
  return rest.flatMap((position) => {
    if (!points.some((point) => findVerdict(point, position))) return { seat: position.seat, role: "not counted" };
    return speakers.has(position) ? { seat: position.seat, role: "dissents on a point" } : [];
  });
}

/** The best ranked of the seats that gave an answer speaks for them. */
function chooseByVotes(first: Position, rest: readonly Position[], { splits, dissenters }: Conclusions): ShownAnswer[] {
  const heard = new Set([answerKey(first.answer ?? "")]);
  const isTie = splits.at(-1)?.leader === null;
  return rest.flatMap((position) => {
    const { seat, answer } = position;
    if (answer === undefined) return { seat, role: "abstained" };
    if (!isTie && dissenters.includes(position)) return { seat, role: "dissents" };
    if (heard.has(answerKey(answer))) return [];
    heard.add(answerKey(answer));
    return { seat, role: "best for its vote" };
  });
}

/**
 * The answers that a digest shows: the one ranked first, and any that it cannot speak for. All are shown when nothing
 * says which is best, or which agree.
 */
export function chooseAnswers(conclusions: Conclusions): ShownAnswer[] {
  const { positions, ranking, splits, points } = conclusions;
  const findPlace = ({ seat }: Position): number =>
    ranking.find((ranked) => ranked.seat === seat)?.mean ?? Number.MAX_VALUE;
  const [first, ...rest] = positions.toSorted((a, b) => findPlace(a) - findPlace(b));
  const isCounted = splits.length > 0 || (first && points.some((point) => findVerdict(point, first)));
  if (!first || ranking.length === 0 || !isCounted) return positions.map(({ seat }) => ({ seat }));

  const isTied = rest.some((position) => findPlace(position) === findPlace(first));
  const chooseOthers = splits.length > 0 ? chooseByVotes : chooseByPoints;
  return [
    { seat: first.seat, role: isTied ? "tied for first" : "ranked first" },
    ...chooseOthers(first, rest, conclusions),
  ];
}
