import type { Attempt, Audit, AuditSeat } from "../../runs/audit.js";
import type { JournalEntry } from "../../runs/journal.js";
import type { ProgressEvent } from "../../seats/events.js";

/** One attempt of the audit record, with what only the journal knows of it. */
export interface JournalCall {
  /** The sequence number of its first entry. */
  seq: number;
  seat: AuditSeat;
  isChair: boolean;
  attempt: Attempt;
  /** 1, unless a resume made the call again. */
  number: number;
  /** Absent when the seat could not be asked. */
  prompt: string | undefined;
  events: ProgressEvent[];
  /** When it began, on a clock that stands still between a stop and a resume. */
  offsetMs: number;
}

/** Every call of a run, in the order in which they began. */
export function listJournalCalls(entries: readonly JournalEntry[], audit: Audit): JournalCall[] {
  const calls: JournalCall[] = [];
  let origin = Date.parse(audit.started_at);
  let lastActive = origin;
  for (const entry of entries) {
    const at = Date.parse(entry.at);
    if (entry.type === "run_resumed") origin += at - lastActive;
    if (entry.type !== "verdict") lastActive = at;
    if (entry.type !== "call_started" && entry.type !== "call_refused" && entry.type !== "call_progress") continue;

    const seat = entry.chair ? audit.chair : audit.seats.find(({ id }) => id === entry.seat);
    const earlier = calls.filter((call) => call.attempt.id === entry.call);
    if (entry.type === "call_progress") {
      earlier.at(-1)?.events.push(entry.event);
      continue;
    }
    const round = seat?.rounds.find(({ id }) => id === entry.call);
    if (!seat || !round) continue;
    calls.push({
      seq: entry.seq,
      seat,
      isChair: seat === audit.chair,
      attempt: round.attempts?.[earlier.length] ?? round,
      number: earlier.length + 1,
      prompt: entry.type === "call_started" ? entry.prompt : undefined,
      events: [],
      offsetMs: at - origin,
    });
  }
  return calls;
}

export function findLatestCall(
  calls: readonly JournalCall[],
  seat: AuditSeat,
  round?: number,
): JournalCall | undefined {
  return calls.findLast((call) => call.seat === seat && call.attempt.round === (round ?? call.attempt.round));
}
