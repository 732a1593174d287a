import { type Fix, parseHint } from "../base/errors.js";
import type { CallerKind } from "../base/hint.js";
import { findFinalAnswer, listAnsweredSeats } from "../runs/answers.js";
import type { Attempt, Audit, AuditSeat } from "../runs/audit.js";
import { findPartCall, listParts } from "../runs/findings/progress.js";
import { type Conclusions, drawConclusions } from "./conclusions.js";

/** One attempt at one call, by a seat or the chair. */
export interface ReportedCall {
  seat: AuditSeat;
  role: "seat" | "chair";
  attempt: Attempt;
  /** Who stood behind each label in its prompt. */
  peers: { label: string; name: string }[];
  /** The seat's last successful call. */
  isFinal: boolean;
  /** No later attempt at the call has replaced it. */
  isLatest: boolean;
}

/** The facts that every rendering shows. They come from the audit record alone. */
export interface Report {
  run: Omit<Audit, "seats" | "chair" | "tally">;
  /** How many seats answered in the last round that began. */
  attendance: { round: number; answered: number; seats: number };
  calls: ReportedCall[];
  canResume: boolean;
  /** Whether a next step is named as a command or as a tool. */
  caller: CallerKind;
  /** Of a consultation. */
  conclusions: Conclusions | undefined;
}

function listCalls(audit: Audit, seat: AuditSeat, role: ReportedCall["role"]): ReportedCall[] {
  const findName = (id: string): string => audit.seats.find((peer) => peer.id === id)?.label ?? id;
  const attempts = seat.rounds.flatMap((entry) => [...(entry.attempts ?? []), entry]);
  return attempts.map((attempt) => ({
    seat,
    role,
    attempt,
    peers: attempt.peers?.map(({ label, seat: id }) => ({ label, name: findName(id) })) ?? [],
    isFinal: attempt === findFinalAnswer(seat),
    isLatest: seat.rounds.includes(attempt),
  }));
}

function countAttendance(audit: Audit): Report["attendance"] {
  const { seats, kind } = audit;
  const round = Math.max(1, ...seats.flatMap(({ rounds }) => rounds.map((entry) => entry.round)));
  const hasDoneItsParts = (seat: AuditSeat): boolean =>
    listParts(audit).every((part) => findPartCall(seat, 1, part)) && seat.rounds.every(({ ok }) => ok);
  const answered = kind === "review" ? seats.filter(hasDoneItsParts) : listAnsweredSeats(audit, round);
  return { round, answered: answered.length, seats: seats.length };
}

export function buildReport(audit: Audit, caller: CallerKind = "shell"): Report {
  const { seats, chair } = audit;
  const isConsultation = audit.kind === "consultation";
  return {
    run: audit,
    caller,
    attendance: countAttendance(audit),
    calls: [
      ...seats.flatMap((seat) => listCalls(audit, seat, "seat")),
      ...(chair ? listCalls(audit, chair, "chair") : []),
    ],
    canResume: (isConsultation || audit.kind === "review") && audit.stopped?.reason !== "too_few_seats",
    conclusions: isConsultation ? drawConclusions(audit) : undefined,
  };
}

/** A diagnosis of the whole run makes a seat's own hint misleading, unless its program is missing. */
export function chooseFix({ diagnosis }: Report["run"], { error }: Attempt): Fix | undefined {
  return error && (!diagnosis || error.code === "not_installed") ? parseHint(error.hint) : undefined;
}
