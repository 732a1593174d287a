// What the table made of an open question's points.
import { counted, listed } from "../base/text.js";
import type { Point } from "../runs/points/schema.js";
import type { Conclusions } from "./conclusions.js";
import { type Block, joinDetails, type Line, line, list, section, shorten, strong } from "./document.js";
import type { Report } from "./report.js";

const SIDES = [
  ["agree", "For"],
  ["disagree", "Against"],
  ["unsure", "Unsure"],
] as const;

const RESERVATION =
  /^only\b|\b(?:but|though|although|however|provided|if|only when|unless|except|as long as|assuming|caveats?|condition|subject to|in principle)\b|但|不过|前提|如果|只要|除非/i;

interface Wording {
  nameSeats(ids: readonly string[]): string;
  /** The most characters of a point or of a reason. */
  limit: number;
}

/** Seats that gave no reason share a line. */
function describeSides({ verdicts }: Point, { nameSeats, limit }: Wording): Line[] {
  return SIDES.flatMap(([wanted, side]) => {
    const given = verdicts.filter(({ verdict }) => verdict === wanted);
    const silent = given.filter(({ reason }) => !reason).map(({ seat }) => seat);
    return [
      ...(silent.length > 0 ? [line`${side}: ${nameSeats(silent)}.`] : []),
      ...given.flatMap(({ seat, reason }) =>
        reason ? [line`${side}: ${nameSeats([seat])}: ${shorten(reason, limit)}`] : [],
      ),
    ];
  });
}

/** Why the points say less than the whole table's view. */
export function describeUncounted({ run }: Report, { positions, points }: Conclusions): Line[] {
  if (!run.points || positions.length < 2) return [];
  if (points.length === 0)
    return [line`No seat listed its points, so agreement is not counted: compare the positions.`];
  if (run.planned_rounds === 1) return [line`There was no round 2, so nobody judged the points.`];
  return positions.flatMap(({ seat }) => {
    const unjudged = points.filter(({ verdicts }) => !verdicts.some((verdict) => verdict.seat === seat.id));
    const gaps = [
      !points.some(({ raised_by }) => raised_by.includes(seat.id)) && "listed no points",
      unjudged.length === points.length
        ? "judged none of the points"
        : unjudged.length > 0 && `did not judge ${listed(unjudged.map(({ id }) => id))}`,
    ];
    return gaps.some(Boolean) ? [line`${seat.label} ${joinDetails(gaps, ", and ")}.`] : [];
  });
}

export function composePoints(report: Report, conclusions: Conclusions, limit: number): Block[] {
  const { points, positions } = conclusions;
  const nameSeats = (ids: readonly string[]): string =>
    listed(ids.map((id) => positions.find(({ seat }) => seat.id === id)?.seat.label ?? id));
  const state = ({ id, text }: Point): Line => line`${strong(id)} ${shorten(text, limit)}`;
  const describeReservation = (seat: string, reason: string): Line =>
    line`${nameSeats([seat])} agrees${reason.search(RESERVATION) === 0 ? "," : ":"} ${shorten(reason, limit)}`;
  const stateAgreed = (point: Point): Line[] => {
    const { raised_by, verdicts } = point;
    const details = joinDetails(
      [
        raised_by.length === 1 && nameSeats(raised_by),
        verdicts.length < positions.length && `judged by ${verdicts.length} of ${counted(positions.length, "seat")}`,
      ],
      "; ",
    );
    // "Agree, but only if..." is not plain agreement.
    const remarks = verdicts.flatMap(({ seat, reason }) =>
      reason && RESERVATION.test(reason) ? [describeReservation(seat, reason)] : [],
    );
    return [line`${state(point)}${details && line` (${details})`}`, ...remarks];
  };
  const stateWithSides = (point: Point): Line[] => [
    line`${state(point)}${point.verdicts.length === 0 && line` (${nameSeats(point.raised_by)})`}`,
    ...describeSides(point, { nameSeats, limit }),
  ];
  const stateDoubts = (point: Point): Line[] =>
    stateWithSides({
      ...point,
      verdicts: point.verdicts.map((given) => (given.verdict === "agree" ? { ...given, reason: undefined } : given)),
    });
  const compose = (title: string, isWanted: (point: Point) => boolean, describe: (point: Point) => Line[]): Block[] => {
    const items = points.filter(isWanted).map(describe);
    return section(title, items.length > 0 ? [{ type: "list", items }] : []);
  };
  const openTitle = points.some(({ verdicts }) => verdicts.length > 0) ? "Open, and what would settle it" : "Points";
  return [
    ...compose("Agreed", ({ status, raised_by }) => status === "agreed" && raised_by.length > 1, stateAgreed),
    ...compose("Contested", ({ status }) => status === "contested", stateWithSides),
    ...compose(
      "Raised by one seat, and accepted",
      ({ status, raised_by }) => status === "agreed" && raised_by.length === 1,
      stateAgreed,
    ),
    ...compose(openTitle, ({ status }) => status === "open", stateDoubts),
    ...compose("Rejected", ({ status }) => status === "rejected", stateWithSides),
    ...section("Not counted", list(describeUncounted(report, conclusions))),
  ];
}
