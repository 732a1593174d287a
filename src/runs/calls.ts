import type { Audit, Round } from "./audit.js";

/** The latest attempt at every call. */
export function listCalls(audit: Audit): Round[] {
  return [...audit.seats, ...(audit.chair ? [audit.chair] : [])].flatMap((seat) => seat.rounds);
}

/** Whether a recorded call still stands, given what it would read now. */
export function isCurrent(call: Round | undefined, reads: readonly string[] | undefined): boolean {
  if (!call?.ok) return false;
  return reads === undefined || reads.toSorted().join() === call.reads?.toSorted().join();
}
