import type { Usage } from "../seats/events.js";
import type { Attempt, Audit, AuditSeat, Round, Status, Tally } from "./audit.js";
import { cautionsFor } from "./cautions.js";
import type { RunHeader, Stop } from "./header.js";
import type { JournalEntry } from "./journal.js";
import { tallyVotes } from "./tally.js";

const OWNER_DIED: Stop = { reason: "owner_died", message: "The process that ran it died." };

export function roundOf(seat: AuditSeat, round: number): Round | undefined {
  return seat.rounds.find((entry) => entry.round === round);
}

/** The seat's latest answer, which is round 1's when its revision failed. */
export function finalAnswerOf(seat: AuditSeat): Round | undefined {
  return seat.rounds.findLast((entry) => entry.ok);
}

export function seatsThatAnswered(audit: Pick<Audit, "seats">, round: number): AuditSeat[] {
  return audit.seats.filter((seat) => roundOf(seat, round)?.ok);
}

function statusOf(audit: Audit): Status {
  const answered = seatsThatAnswered(audit, audit.planned_rounds).length;
  if (answered === audit.seats.length) return "complete";
  return answered >= audit.quorum ? "partial" : "failed";
}

function talliesOf(audit: Audit): Tally[] {
  if (!audit.request?.choices && !audit.request?.short_answer) return [];
  return Array.from({ length: audit.planned_rounds }, (_, index) => index + 1).flatMap((round) => {
    const votes = seatsThatAnswered(audit, round).map((seat) => ({
      seat: seat.id,
      answer: roundOf(seat, round)?.answer,
    }));
    return votes.length > 0 ? [tallyVotes(round, votes, audit.weights)] : [];
  });
}

function everyRound(audit: Audit): Round[] {
  return [...audit.seats, ...(audit.chair ? [audit.chair] : [])].flatMap((seat) => seat.rounds);
}

function totalsOf(audit: Audit): { usage?: Usage; cost_usd?: number } {
  const attempts = everyRound(audit).flatMap((round) => [...(round.attempts ?? []), round]);
  const usages = attempts.flatMap((attempt) => attempt.usage ?? []);
  const costs = attempts.flatMap((attempt) => attempt.cost_usd ?? []);
  const sum = (numbers: number[]): number => numbers.reduce((total, next) => total + next, 0);
  return {
    ...(usages.length > 0 && {
      usage: {
        input_tokens: sum(usages.map((usage) => usage.input_tokens)),
        output_tokens: sum(usages.map((usage) => usage.output_tokens)),
      },
    }),
    ...(costs.length > 0 && { cost_usd: Number(sum(costs).toFixed(8)) }),
  };
}

function openAudit(header: RunHeader, at: string): Audit {
  const { id, seats, chair, baseline, attachments, earlier, seat_specs, chair_spec, overrides, expected, ...facts } =
    header;
  return {
    schema_version: 1,
    id,
    status: "running",
    started_at: at,
    finished_at: null,
    duration_ms: 0,
    ...facts,
    baseline: baseline ? { ...baseline } : null,
    files: (attachments ?? []).map(({ text, diff, ...file }) => file),
    seats: seats.map((seat) => ({ ...seat, rounds: [] })),
    ...(chair && { chair: { ...chair, rounds: [] } }),
    tally: [],
    warnings: [],
  };
}

function beginAttempt(seat: AuditSeat, attempt: Attempt): void {
  const previous = roundOf(seat, attempt.round);
  if (!previous) {
    seat.rounds.push(attempt);
    return;
  }
  const { attempts = [], ...latest } = previous;
  seat.rounds[seat.rounds.indexOf(previous)] = { ...attempt, attempts: [...attempts, latest] };
}

function addWarning(audit: Audit, warning: { message: string; seat?: string; round?: number }): void {
  const seat = audit.seats.find(({ id }) => id === warning.seat);
  const round = seat && roundOf(seat, warning.round ?? 0);
  if (round) round.warnings = [...(round.warnings ?? []), warning.message];
  else if (!audit.warnings.includes(warning.message)) audit.warnings.push(warning.message);
}

/** Calls still open when a run stops were cut off with it. */
function cutOpenCalls(audit: Audit, stop: Stop, at: string): void {
  for (const round of everyRound(audit).filter((entry) => entry.running)) {
    delete round.running;
    round.duration_ms = Date.parse(at) - Date.parse(round.started_at);
    round.error = { code: "cancelled", message: stop.message, hint: `Run: superbrain resume ${audit.id}` };
  }
}

/**
 * The audit record of any prefix of a journal, or undefined before its first entry.
 * `ownerAlive: false` says that nobody will write more, so an unfinished run reads as stopped.
 */
export function foldJournal(entries: readonly JournalEntry[], { ownerAlive = true } = {}): Audit | undefined {
  const [first] = entries;
  if (first?.type !== "run_started") return undefined;
  const audit = openAudit(first.run, first.at);
  let runningSince: string | undefined = first.at;
  let lastAt = first.at;
  let baselineText: string | undefined;

  const finish = (at: string, stopped: Stop | undefined): void => {
    cutOpenCalls(audit, stopped ?? OWNER_DIED, at);
    audit.duration_ms += Date.parse(at) - Date.parse(runningSince ?? at);
    audit.finished_at = at;
    if (stopped) audit.stopped = stopped;
    runningSince = undefined;
  };
  const seatOf = (call: { seat: string; chair?: true | undefined }): AuditSeat | undefined =>
    call.chair ? audit.chair : audit.seats.find((seat) => seat.id === call.seat);

  for (const entry of entries) {
    switch (entry.type) {
      case "run_resumed": {
        if (runningSince) finish(lastAt, OWNER_DIED);
        const kept = audit.seats.flatMap((seat) =>
          seat.rounds.filter((round) => round.ok).map(({ round }) => ({ seat: seat.id, round })),
        );
        audit.resumes = [...(audit.resumes ?? []), { at: entry.at, kept }];
        audit.finished_at = null;
        delete audit.stopped;
        delete audit.diagnosis;
        runningSince = entry.at;
        break;
      }
      case "call_started":
      case "call_refused": {
        const seat = seatOf(entry);
        const state =
          entry.type === "call_refused"
            ? { error: entry.error }
            : { running: true as const, ...(entry.peers && { peers: entry.peers }) };
        if (seat) beginAttempt(seat, { round: entry.round, ok: false, started_at: entry.at, duration_ms: 0, ...state });
        break;
      }
      case "call_finished": {
        const seat = seatOf(entry);
        const round = seat && roundOf(seat, entry.round);
        if (round) delete Object.assign(round, entry.result).running;
        break;
      }
      case "warning":
        addWarning(audit, entry);
        break;
      case "diagnosis":
        audit.diagnosis = { message: entry.message, hint: entry.hint };
        break;
      case "weights":
        audit.weights = entry.weights;
        break;
      case "baseline_opened":
        baselineText = entry.text;
        break;
      case "run_finished":
        finish(entry.at, entry.stopped);
        break;
      case "verdict":
        audit.verdict = { ...entry.verdict, at: entry.at };
        break;
    }
    lastAt = entry.at;
  }

  if (runningSince && !ownerAlive) finish(lastAt, OWNER_DIED);
  if (runningSince) audit.duration_ms += Date.parse(lastAt) - Date.parse(runningSince);
  else audit.status = statusOf(audit);
  if (audit.baseline && audit.verdict && baselineText !== undefined) audit.baseline.text = baselineText;
  audit.tally = talliesOf(audit);
  audit.warnings.push(...cautionsFor(audit));
  return Object.assign(audit, totalsOf(audit));
}
