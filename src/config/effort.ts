import type { Effort } from "../seats/schemas/common.js";
import { HASHED_FIELDS, isCliSeat, type Seat } from "../seats/seat.js";

export function takesEffort(seat: Seat): boolean {
  // An existing thread has its own.
  if (seat.kind === "thread") return seat.thread === undefined;
  if (!isCliSeat(seat)) return true;
  return JSON.stringify([seat.args, seat.arg_groups, seat.effort_args, seat.env, seat.files]).includes("{effort}");
}

/** The hash changes too, so that a batch does not take answers given at another effort for its own. */
export function applyEffort(seat: Seat, effort: Effort | undefined): Seat {
  if (effort === undefined || !takesEffort(seat)) return seat;
  return { ...seat, effort, [HASHED_FIELDS]: { ...(seat[HASHED_FIELDS] ?? seat), effort } };
}

/** A table's effort gives way to a seat's own. */
export function fillEffort(seat: Seat, effort: Effort | undefined): Seat {
  return seat.effort ? seat : applyEffort(seat, effort);
}
