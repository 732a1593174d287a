import type { Audit } from "../audit.js";
import { groupSameClaims } from "../claims.js";
import { listPoints } from "./list.js";
import type { ListedPoint, Point, PointVerdict } from "./schema.js";
import { POINT_STATUSES, type PointStatus } from "./statuses.js";

interface PointBallot {
  seat: string;
  verdicts: PointVerdict[];
}

type CountedVerdict = Point["verdicts"][number];

/** A seat that judged two wordings of a point differently has not agreed with it. */
const MOST_DOUBTFUL_FIRST = ["disagree", "unsure", "agree"];

/** A seat that calls two points the same has given the one the verdict that it gave the other. */
function findVerdict({ seat, verdicts }: PointBallot, id: string): CountedVerdict | undefined {
  const seen = new Set<string>();
  for (let next: string | undefined = id; next !== undefined && !seen.has(next); ) {
    seen.add(next);
    const { verdict, reason, same_as }: Partial<PointVerdict> = verdicts.find((given) => given.id === next) ?? {};
    if (verdict && verdict !== "same") return { seat, verdict, ...(reason && { reason }) };
    next = same_as;
  }
  return undefined;
}

function decideStatus(verdicts: readonly CountedVerdict[]): PointStatus {
  const count = (wanted: string): number => verdicts.filter(({ verdict }) => verdict === wanted).length;
  if (count("disagree") > 0) return count("agree") > 0 ? "contested" : "rejected";
  return count("agree") >= 2 && count("unsure") === 0 ? "agreed" : "open";
}

function buildPoint(same: readonly ListedPoint[], ballots: readonly PointBallot[]): Point | undefined {
  const countJudges = ({ id }: ListedPoint): number =>
    ballots.filter(({ verdicts }) => verdicts.some((given) => given.id === id && given.verdict !== "same")).length;
  const [lead, ...duplicates] = same.toSorted((a, b) => countJudges(b) - countJudges(a));
  if (!lead) return undefined;
  const verdicts = ballots.flatMap((ballot) =>
    [lead, ...duplicates]
      .flatMap(({ id }) => findVerdict(ballot, id) ?? [])
      .sort((a, b) => MOST_DOUBTFUL_FIRST.indexOf(a.verdict) - MOST_DOUBTFUL_FIRST.indexOf(b.verdict))
      .slice(0, 1),
  );
  return {
    id: lead.id,
    status: decideStatus(verdicts),
    text: lead.text,
    raised_by: ballots.map(({ seat }) => seat).filter((seat) => same.some((point) => point.seat === seat)),
    verdicts,
    ...(duplicates.length > 0 && { duplicates }),
  };
}

/** Counts the verdicts and ranks the points. They are joined by the seats' word alone: opposite advice shares words. */
export function concludePoints(record: Audit): Point[] {
  const listed = listPoints(record);
  const ballots = record.seats.map(({ id, rounds }) => ({
    seat: id,
    verdicts: rounds.flatMap(({ point_verdicts = [] }) => point_verdicts),
  }));
  const groups = groupSameClaims(
    listed.map(({ id }) => id),
    ballots.map(({ verdicts }) => verdicts),
  );
  return groups
    .flatMap(
      (ids) =>
        buildPoint(
          listed.filter(({ id }) => ids.includes(id)),
          ballots,
        ) ?? [],
    )
    .sort(
      (a, b) =>
        POINT_STATUSES.indexOf(a.status) - POINT_STATUSES.indexOf(b.status) || b.raised_by.length - a.raised_by.length,
    );
}
