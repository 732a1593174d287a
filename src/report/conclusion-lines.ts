import { listed } from "../base/text.js";
import type { AuditSeat } from "../runs/audit.js";
import type { Conclusions, Split } from "./conclusions.js";
import { type Block, joinDetails, type Line, line, list, mention, paragraph, section, shorten } from "./document.js";
import { composePoints } from "./point-lines.js";
import type { Report } from "./report.js";

const shortenAnswer = (answer: string | null | undefined): string => shorten(answer ?? "", 80);
const shortenSentence = (sentence: string): string => shorten(sentence, 320);
const listNames = (seats: AuditSeat[]): string => listed(seats.map(({ label }) => label));

const SKIPPED = line`Round 2 was skipped, because round 1 was unanimous (--rounds auto).`;

export function describePositions({ conclusions, run }: Report): Line[] {
  return (conclusions?.positions ?? []).map(({ seat, answer, confidence, round, position, text = "" }) => {
    const certainty = confidence && `confidence ${shorten(confidence, 20)}`;
    const details = joinDetails([shortenAnswer(answer), certainty, round < run.planned_rounds && "round 1 only"], "; ");
    const view = position ? shortenSentence(position) : line`No position stated. It begins: ${shorten(text, 160)}`;
    return line`${mention(seat)}${details && line` (${details})`}: ${view}`;
  });
}

function describeSplit({ round, groups, abstainers, leader, tie_broken }: Split): Line {
  const votes = groups.map(({ answer, seats }) => `${seats.length} for ${shortenAnswer(answer)} (${listNames(seats)})`);
  const counts = joinDetails([...votes, abstainers.length > 0 && `${listNames(abstainers)} abstained`], "; ");
  const tie = leader === null && groups.length > 0 && line` A tie.`;
  const decided = tie_broken && line` A tie, which the seats' recorded accuracy decides for ${shortenAnswer(leader)}.`;
  return line`Round ${round}: ${counts}.${tie}${decided}`;
}

export function describeChanges({ changes, unchanged }: Conclusions): Line[] {
  const lines = changes.map(({ seat, from, answer, change_reason }) => {
    const move = from ? line`${shortenAnswer(from)} → ${shortenAnswer(answer)}` : line`revised`;
    return line`${mention(seat)} (${move}): ${change_reason ? shortenSentence(change_reason) : line`It stated no reason.`}`;
  });
  return unchanged.length > 0 ? [...lines, line`No change: ${listNames(unchanged)}.`] : lines;
}

/** A line for each dissenter, or else one that says why there is none. */
export function describeDissent({ positions, splits, dissenters }: Conclusions): Line[] {
  const last = splits.at(-1);
  const votes = positions.filter(({ answer }) => answer !== undefined).length;
  if (positions.length < 2 || !last) return [];
  if (dissenters.length > 0) {
    return dissenters.map(
      ({ seat, answer, position }) =>
        line`${mention(seat)} holds ${shortenAnswer(answer)}${position ? line`: ${shortenSentence(position)}` : line`.`}`,
    );
  }
  if (votes === positions.length) return [line`None: all ${votes} final answers are ${shortenAnswer(last.leader)}.`];
  return [line`Unknown: only ${votes} of ${positions.length} seats gave an answer that could be counted.`];
}

export function describeRanking({ ranking }: Conclusions): Line[] {
  return ranking.map(
    ({ seat, places, mean }) => line`${seat.label}: mean place ${mean.toFixed(1)} (${places.join(", ")})`,
  );
}

/** What a consultation came to. `limit` is the most characters of a point or of a reason. */
export function composeConclusions(report: Report, limit = Number.POSITIVE_INFINITY): Block[] {
  const { conclusions } = report;
  if (!conclusions) return [];
  const dissent = describeDissent(conclusions);
  return [
    ...section("Positions", list(describePositions(report))),
    ...composePoints(report, conclusions, limit),
    ...section(
      "Split",
      list([...conclusions.splits.map(describeSplit), ...(report.run.round_2_skipped ? [SKIPPED] : [])]),
    ),
    ...section("Changes", list(describeChanges(conclusions))),
    ...section("Dissent", conclusions.dissenters.length > 0 ? list(dissent) : dissent.map(paragraph)),
    ...section("Peers' ranking", list(describeRanking(conclusions))),
  ];
}
