import { replaceLabels } from "../base/peer-labels.js";
import { findCountedCall, findFinalAnswer, findRound, listAnsweredSeats } from "../runs/answers.js";
import type { Attempt, Audit, AuditSeat, Tally } from "../runs/audit.js";
import type { Point } from "../runs/points/schema.js";
import { answerKey } from "../runs/tally.js";

/** A seat's final answer. In `position` and `change_reason`, the seats' names replace their labels. */
export type Position = Attempt & { seat: AuditSeat };

export type Split = Tally & { groups: { answer: string; seats: AuditSeat[] }[]; abstainers: AuditSeat[] };

export interface Conclusions {
  positions: Position[];
  splits: Split[];
  /** `from` is the first answer, where the seat's vote moved. */
  changes: (Position & { from: string | undefined })[];
  unchanged: AuditSeat[];
  dissenters: Position[];
  /** In the verdicts' reasons, the seats' names replace their labels. */
  points: Point[];
  /** Best first. */
  ranking: { seat: AuditSeat; places: number[]; mean: number }[];
}

function isSameAnswer(a: string | null | undefined, b: string | null | undefined): boolean {
  return typeof a === "string" && typeof b === "string" && answerKey(a) === answerKey(b);
}

function namePeers(audit: Audit, call: Attempt | undefined, text: string | undefined): string | undefined {
  if (!text || !call?.peers?.length) return text;
  const findName = (seatId: string): string | undefined => audit.seats.find(({ id }) => id === seatId)?.label;
  return replaceLabels(text, new Map(call.peers.map((peer) => [peer.label, findName(peer.seat) ?? peer.label])));
}

function readPosition(audit: Audit, seat: AuditSeat): Position[] {
  const final = findFinalAnswer(seat);
  if (!final) return [];
  const [position, change_reason] = [final.position, final.change_reason].map((text) => namePeers(audit, final, text));
  return [{ ...final, seat, position, change_reason }];
}

function readPoint(audit: Audit, point: Point): Point {
  const verdicts = point.verdicts.map((verdict) => {
    const revision = audit.seats.find(({ id }) => id === verdict.seat)?.rounds.find(({ round }) => round === 2);
    return { ...verdict, reason: namePeers(audit, revision, verdict.reason) };
  });
  return { ...point, verdicts };
}

function groupVoters(audit: Audit, tally: Tally): Split {
  const voters = listAnsweredSeats(audit, tally.round);
  const groups = Object.entries(tally.counts)
    .sort(([, a], [, b]) => b - a)
    .map(([answer]) => ({
      answer,
      seats: voters.filter((seat) => isSameAnswer(findCountedCall(seat, tally.round)?.answer, answer)),
    }));
  return { ...tally, groups, abstainers: voters.filter(({ id }) => tally.abstained.includes(id)) };
}

function findChanges(positions: Position[]): Pick<Conclusions, "changes" | "unchanged"> {
  const changes: Conclusions["changes"] = [];
  const unchanged: AuditSeat[] = [];
  for (const revised of positions.filter(({ round }) => round === 2)) {
    const first = findRound(revised.seat, 1)?.answer;
    const keptVote = isSameAnswer(first, revised.answer);
    const from = revised.answer && !keptVote ? first : undefined;
    if (from || revised.changed) changes.push({ ...revised, from });
    else if (revised.changed === false || keptVote) unchanged.push(revised.seat);
  }
  return { changes, unchanged };
}

function rankSeats({ seats }: Audit): Conclusions["ranking"] {
  // A ranking of one peer says nothing.
  const orders = seats.map((seat) => findRound(seat, 2)?.ranking ?? []).filter((order) => order.length > 1);
  const ranked = seats.flatMap((seat) => {
    const places = orders.flatMap((order) => order.indexOf(seat.id) + 1 || []).sort();
    return places.length > 0 ? { seat, places, mean: places.reduce((sum, place) => sum + place) / places.length } : [];
  });
  return ranked.sort((a, b) => a.mean - b.mean);
}

export function drawConclusions(audit: Audit): Conclusions {
  const positions = audit.seats.flatMap((seat) => readPosition(audit, seat));
  const last = audit.tally.at(-1);
  return {
    positions,
    splits: audit.tally.map((tally) => groupVoters(audit, tally)),
    ...findChanges(positions),
    // A seat whose revision failed still holds its first answer, and that is dissent too.
    dissenters: positions.filter(({ answer }) => last && answer !== undefined && !isSameAnswer(answer, last.leader)),
    points: (audit.points ?? []).map((point) => readPoint(audit, point)),
    ranking: rankSeats(audit),
  };
}
