import type { Attempt, Audit, AuditSeat, Round, Status, Tally } from "./audit.js";
import { CHAIR_STAGE } from "./call-name.js";
import { listCalls } from "./calls.js";
import { listCautions } from "./cautions.js";
import { concludeReview } from "./findings/conclude.js";
import { decideReviewStatus } from "./findings/progress.js";
import type { RunHeader, Stop } from "./header.js";
import type { JournalEntry } from "./journal.js";
import { concludePoints } from "./points/conclude.js";
import { asksForPoints } from "./points/list.js";
import { keepsFirstAnswer } from "./short-reply.js";
import { isUnanimous, tallyVotes } from "./tally.js";

const OWNER_DIED: Stop = { reason: "owner_died", message: "The process that ran it died." };

export function roundOf(seat: AuditSeat, round: number): Round | undefined {
  return seat.rounds.find((entry) => entry.round === round);
}

/** The call whose vote counts in a round. */
export function findCountedCall(seat: AuditSeat, round: number): Round | undefined {
  return roundOf(seat, keepsFirstAnswer(seat) ? 1 : round);
}

/** The seat's latest answer, which is round 1's when its revision failed or said nothing. */
export function finalAnswerOf(seat: AuditSeat): Round | undefined {
  return keepsFirstAnswer(seat) ? roundOf(seat, 1) : seat.rounds.findLast((entry) => entry.ok);
}

export function seatsThatAnswered(audit: Pick<Audit, "seats">, round: number): AuditSeat[] {
  return audit.seats.filter((seat) => roundOf(seat, round)?.ok);
}

function statusOf(audit: Audit): Status {
  if (audit.kind === "review") return decideReviewStatus(audit);
  const answered = seatsThatAnswered(audit, audit.planned_rounds).length;
  if (answered === audit.seats.length) return "complete";
  return answered >= audit.quorum ? "partial" : "failed";
}

function talliesOf(audit: Audit): Tally[] {
  if (!audit.request?.choices && !audit.request?.short_answer) return [];
  return Array.from({ length: audit.planned_rounds }, (_, index) => index + 1).flatMap((round) => {
    const votes = seatsThatAnswered(audit, round).map((seat) => ({
      seat: seat.id,
      answer: findCountedCall(seat, round)?.answer,
    }));
    return votes.length > 0 ? [tallyVotes(round, votes, audit.weights)] : [];
  });
}

function isSettledByRound1(audit: Audit): boolean {
  const hasRound1Ended = audit.seats.every(({ rounds: [first, second] }) => first && !first.running && !second);
  if (!audit.rounds_auto || !hasRound1Ended) return false;
  const [tally] = talliesOf(audit);
  return tally !== undefined && isUnanimous(tally);
}

/** The ids of the calls that hold each seat's last answer. In a review, every answer counts. */
export function listFinalCalls(audit: Audit): string[] {
  if (audit.kind === "review")
    return audit.seats.flatMap(({ rounds }) => rounds.filter(({ ok }) => ok).map(({ id }) => id));
  return audit.seats.flatMap((seat) => finalAnswerOf(seat)?.id ?? []);
}

function totalsOf(audit: Audit): Pick<Audit, "usage" | "cost_usd" | "cost_estimated"> {
  const attempts = listCalls(audit).flatMap((round) => [...(round.attempts ?? []), round]);
  const usages = attempts.flatMap((attempt) => attempt.usage ?? []);
  const costs = attempts.flatMap((attempt) => attempt.cost_usd ?? []);
  const sum = (numbers: number[]): number => numbers.reduce((total, next) => total + next, 0);
  const cached = sum(usages.map((usage) => usage.cached_input_tokens ?? 0));
  return {
    ...(usages.length > 0 && {
      usage: {
        input_tokens: sum(usages.map((usage) => usage.input_tokens)),
        output_tokens: sum(usages.map((usage) => usage.output_tokens)),
        ...(cached > 0 && { cached_input_tokens: cached }),
      },
    }),
    ...(costs.length > 0 && { cost_usd: Number(sum(costs).toFixed(8)) }),
    ...(attempts.some((attempt) => attempt.cost_estimated) && { cost_estimated: true }),
  };
}

function openAudit(header: RunHeader, at: string): Audit {
  const {
    earlier,
    earlier_findings,
    exchanges,
    dropped_exchanges,
    material_source,
    images = [],
    peer_word,
    same_default_model,
    ...rest
  } = header;
  const { id, seats, chair, baseline, attachments, seat_specs, chair_spec, overrides, expected, ...facts } = rest;
  return {
    schema_version: 1,
    id,
    status: "running",
    started_at: at,
    finished_at: null,
    duration_ms: 0,
    ...facts,
    baseline: baseline ? { ...baseline } : null,
    files: [...(attachments ?? []).map(({ text, diff, ...file }) => file), ...images],
    seats: seats.map((seat) => ({ ...seat, rounds: [] })),
    ...(chair && { chair: { ...chair, rounds: [] } }),
    tally: [],
    warnings: [],
  };
}

type CallBeginning = Extract<JournalEntry, { type: "call_started" | "call_refused" }>;

function buildAttempt(entry: CallBeginning, audit: Audit): Attempt {
  const { call: id, stage, round, part, at } = entry;
  const attempt = { id, stage, round, ...(part !== undefined && { part }), ok: false, started_at: at, duration_ms: 0 };
  if (entry.type === "call_refused") return { ...attempt, error: entry.error };
  const { type, seq, call, seat, chair, prompt, at: _at, ...input } = entry;
  // Version 1 of the journal did not say what the chair read.
  const reads = input.reads ?? (stage === CHAIR_STAGE ? listFinalCalls(audit) : undefined);
  return { ...attempt, running: true, ...input, ...(reads && { reads }) };
}

/** Files a new attempt under its seat, with any earlier ones inside it. */
function beginAttempt(audit: Audit, entry: CallBeginning): Round | undefined {
  const seat = entry.chair ? audit.chair : audit.seats.find(({ id }) => id === entry.seat);
  if (!seat) return undefined;
  const call: Round = buildAttempt(entry, audit);
  const previous = seat.rounds.find(({ id }) => id === call.id);
  if (previous) {
    const { attempts = [], ...latest } = previous;
    call.attempts = [...attempts, latest];
  }
  seat.rounds = [...seat.rounds.filter((other) => other !== previous), call];
  seat.rounds.sort((a, b) => a.round - b.round || (a.part ?? 0) - (b.part ?? 0));
  return call;
}

function addWarning(audit: Audit, call: Round | undefined, message: string): void {
  if (call) call.warnings = [...(call.warnings ?? []), message];
  else if (!audit.warnings.includes(message)) audit.warnings.push(message);
}

/** Never negative: version 1 of the journal followed the clock, which can be set back. */
function elapsed(from: string, to: string): number {
  return Math.max(0, Date.parse(to) - Date.parse(from));
}

/** Calls still open when a run stops were cut off with it, at some time after their own last entry. */
function cutOpenCalls(audit: Audit, stop: Stop): void {
  for (const call of listCalls(audit).filter(({ running }) => running)) {
    delete call.running;
    call.duration_unknown = true;
    call.error = { code: "cancelled", message: stop.message, hint: `Run: superbrain resume ${audit.id}` };
  }
}

export interface Ownership {
  /** False says that nobody will write more, so an unfinished run reads as stopped. */
  ownerAlive?: boolean;
  /** What stopped the last owner, where it could say so only outside the journal. */
  lastStop?: Stop | undefined;
}

/** The audit record of any prefix of a journal, or undefined before its first entry. */
export function foldJournal(
  entries: readonly JournalEntry[],
  { ownerAlive = true, lastStop = OWNER_DIED }: Ownership = {},
): Audit | undefined {
  const [first] = entries;
  if (first?.type !== "run_started") return undefined;
  const audit = openAudit(first.run, first.at);
  let runningSince: string | undefined = first.at;
  let lastAt = first.at;
  let baselineText: string | undefined;

  const finish = (at: string, stopped: Stop | undefined): void => {
    cutOpenCalls(audit, stopped ?? OWNER_DIED);
    audit.duration_ms += elapsed(runningSince ?? at, at);
    audit.finished_at = at;
    if (stopped) audit.stopped = stopped;
    runningSince = undefined;
  };
  const calls = new Map<string | undefined, Round>();

  for (const entry of entries) {
    switch (entry.type) {
      case "run_resumed": {
        if (runningSince) finish(lastAt, OWNER_DIED);
        const kept = audit.seats.flatMap((seat) =>
          seat.rounds
            .filter((round) => round.ok)
            .map(({ round, part }) => ({ seat: seat.id, round, ...(part && { part }) })),
        );
        if (entry.chair) audit.chair = { ...entry.chair, rounds: [] };
        else audit.resumes = [...(audit.resumes ?? []), { at: entry.at, kept }];
        audit.finished_at = null;
        delete audit.stopped;
        delete audit.diagnosis;
        runningSince = entry.at;
        break;
      }
      case "call_started":
      case "call_refused": {
        const call = beginAttempt(audit, entry);
        if (call) calls.set(call.id, call);
        break;
      }
      case "call_progress": {
        const call = calls.get(entry.call);
        if (call?.running) call.duration_ms = elapsed(call.started_at, entry.at);
        break;
      }
      case "call_finished": {
        const call = calls.get(entry.call);
        if (call) delete Object.assign(call, entry.result).running;
        break;
      }
      case "warning":
        addWarning(audit, calls.get(entry.call), entry.message);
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

  if (runningSince && !ownerAlive) finish(lastAt, lastStop);
  if (audit.kind === "review") Object.assign(audit, concludeReview(audit, first.run, entries));
  if (asksForPoints(audit)) audit.points = concludePoints(audit);
  if (isSettledByRound1(audit)) Object.assign(audit, { planned_rounds: 1, round_2_skipped: true });
  if (runningSince) audit.duration_ms += elapsed(runningSince, lastAt);
  else audit.status = statusOf(audit);
  if (audit.baseline && audit.verdict && baselineText !== undefined) audit.baseline.text = baselineText;
  audit.tally = talliesOf(audit);
  audit.warnings.push(...listCautions(audit, first.run));
  return Object.assign(audit, totalsOf(audit));
}
