import { counted, duration } from "../../../base/text.js";
import type { Attachment } from "../../../material/material.js";
import { buildReport, type Report } from "../../../report/report.js";
import type { Attempt, Audit, AuditSeat } from "../../../runs/audit.js";
import { describeCall } from "../../../runs/call-name.js";
import { foldJournal } from "../../../runs/fold.js";
import { type JournalCall, listJournalCalls } from "../../data/calls.js";
import type { RunUpdate } from "../../messages.js";
import type { PeerNames } from "../marked-text.js";

/** `stale`: the server cannot be reached just now. `file`: the page was written by show --html. */
export type RunSource = "live" | "stale" | "file";

/** Everything that the page shows of a run, computed from its journal. */
export interface Run {
  audit: Audit;
  /** The material as the seats read it. */
  attachments: readonly Attachment[];
  calls: JournalCall[];
  report: Report;
  source: RunSource;
  /** Whether clocks should run. */
  ticking: boolean;
  lastEntryAt: string;
}

export function buildRun({ entries, owner_alive, damaged_lines }: RunUpdate, source: RunSource): Run | undefined {
  const audit = foldJournal(entries, { ownerAlive: owner_alive });
  if (!audit) return undefined;
  if (damaged_lines > 0) audit.warnings.push(`${counted(damaged_lines, "line")} of the journal could not be read.`);
  const report = buildReport(audit);
  return {
    audit,
    attachments: entries.find((entry) => entry.type === "run_started")?.run.attachments ?? [],
    calls: listJournalCalls(entries, audit),
    // While seats are still answering, part of a result would read as the whole.
    report: audit.status === "running" ? { ...report, conclusions: undefined } : report,
    source,
    ticking: source === "live" && audit.status === "running",
    lastEntryAt: entries.at(-1)?.at ?? audit.started_at,
  };
}

/** The class that gives an element its seat's colour. */
export function pickColour(audit: Audit, seat: AuditSeat): string {
  return seat === audit.chair ? "seat-chair" : `seat-${audit.seats.indexOf(seat) % 4}`;
}

export function namePeers(audit: Audit, attempt: Attempt | undefined): PeerNames {
  return new Map(
    attempt?.peers?.flatMap(({ label, seat: id }) => {
      const seat = audit.seats.find((candidate) => candidate.id === id);
      return seat ? [[label, { name: seat.label, colour: pickColour(audit, seat) }]] : [];
    }),
  );
}

export function nameCall(audit: Audit, { attempt, number }: JournalCall): string {
  const name = describeCall(attempt, audit.review);
  return number > 1 ? `${name}, attempt ${number}` : name;
}

export function describeDuration(attempt: Attempt, milliseconds = attempt.duration_ms): string {
  return attempt.duration_unknown ? "time unknown" : duration(milliseconds);
}
