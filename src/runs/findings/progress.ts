import type { Audit, AuditSeat, Round, Status } from "../audit.js";
import { isCurrent } from "../calls.js";
import type { Coverage, FindingGroup } from "./schema.js";

export function findPartCall(seat: AuditSeat, round: number, part: number): Round | undefined {
  return seat.rounds.find((call) => call.round === round && call.part === part);
}

/** The parts' numbers, from 1. */
export function listParts({ review }: Pick<Audit, "review">): number[] {
  return (review?.parts ?? []).map((_, index) => index + 1);
}

export function listReviewers(record: Audit, part: number): AuditSeat[] {
  return record.seats.filter((seat) => findPartCall(seat, 1, part)?.ok);
}

export function hasQuorum(record: Audit, part: number): boolean {
  return listReviewers(record, part).length >= record.quorum;
}

/** The ids that round 2 shows for a part; none when it needs no round 2. */
export function listIdsToExamine(record: Audit, groups: readonly FindingGroup[], part: number): string[] {
  const own = groups.filter((group) => group.part === part);
  const isNeeded = record.planned_rounds > 1 && hasQuorum(record, part) && own.some(({ examine }) => examine);
  return isNeeded ? own.map(({ id }) => id) : [];
}

/** An incomplete review never looks clean: one part without a quorum fails the whole. */
export function decideReviewStatus(record: Audit): Status {
  const parts = listParts(record);
  if (!parts.every((part) => hasQuorum(record, part))) return "failed";
  const isDone = (part: number): boolean => {
    const ids = listIdsToExamine(record, record.finding_groups ?? [], part);
    return record.seats.every(
      (seat) => findPartCall(seat, 1, part)?.ok && (ids.length === 0 || isCurrent(findPartCall(seat, 2, part), ids)),
    );
  };
  return parts.every(isDone) ? "complete" : "partial";
}

export function measureCoverage(record: Audit): Coverage {
  const parts = record.review?.parts ?? [];
  const missed = new Map<string, string>();
  for (const [index, paths] of parts.entries()) {
    const reviewers = listReviewers(record, index + 1).length;
    if (reviewers >= record.quorum) continue;
    const reason = `was reviewed by ${reviewers} of ${record.seats.length} seats, and the quorum is ${record.quorum}`;
    for (const path of paths) missed.set(path, reason);
  }
  // A binary file is in a part by its name alone, and is among the skipped.
  for (const { path, reason } of record.skipped ?? []) missed.set(path, reason);
  return {
    reviewed: [...new Set(parts.flat())].filter((path) => !missed.has(path)),
    not_reviewed: Array.from(missed, ([path, reason]) => ({ path, reason })),
  };
}
