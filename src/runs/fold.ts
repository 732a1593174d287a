import { listFinalCalls } from "./answers.js";
import type { Attempt, Audit, Round } from "./audit.js";
import { CHAIR_STAGE } from "./call-name.js";
import { listCalls } from "./calls.js";
import { listCautions } from "./cautions.js";
import { concludeReview } from "./findings/conclude.js";
import type { RunHeader, Stop } from "./header.js";
import type { JournalEntry } from "./journal.js";
import { concludePoints } from "./points/conclude.js";
import { asksForPoints } from "./points/list.js";
import { countTallies, decideStatus, isSettledByRound1, sumTotals } from "./totals.js";

const OWNER_DIED: Stop = { reason: "owner_died", message: "The process that ran it died." };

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
  else audit.status = decideStatus(audit);
  if (audit.baseline && audit.verdict && baselineText !== undefined) audit.baseline.text = baselineText;
  audit.tally = countTallies(audit);
  audit.warnings.push(...listCautions(audit, first.run));
  return Object.assign(audit, sumTotals(audit));
}
