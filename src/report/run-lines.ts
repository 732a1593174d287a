// The parts of a report that every kind of run has.

import { STEPS } from "../base/hint.js";
import { counted, dollars, duration, grouped, listed } from "../base/text.js";
import { describeCall } from "../runs/call-name.js";
import { describeCosts } from "./cost-line.js";
import { type Block, command, joinDetails, type Line, line, paragraph, shorten, strong } from "./document.js";
import { describeAbsentDefaults } from "./failure-lines.js";
import { countFindings, describeCoverage } from "./finding-lines.js";
import type { Report, ReportedCall } from "./report.js";

export const QUESTION_CHARS = 400;
export function describeAttendance(
  { run, attendance: { round, answered, seats }, calls }: Report,
  naming: "id" | "label" = "id",
): Line {
  const failed = new Map<string, string[]>();
  for (const {
    seat,
    role,
    isLatest,
    attempt: { error },
  } of calls) {
    if (error && isLatest && role === "seat") failed.set(error.code, [...(failed.get(error.code) ?? []), seat[naming]]);
  }
  const reasons = [...failed]
    .map(([code, ids]) => `${[...new Set(ids)].join(", ")}: ${code.replaceAll("_", " ")}`)
    .join("; ");
  const isUnfinished = run.status === "running" || run.status === "failed";
  const isPartlyExamined =
    run.kind === "review" && calls.some(({ attempt, isLatest }) => isLatest && attempt.round === 2 && attempt.error);
  const when = run.planned_rounds > 1 && (isUnfinished || isPartlyExamined) && line` in round ${round}`;
  return line`${answered} of ${counted(seats, "seat")} answered${when}${reasons && line` (${reasons})`}`;
}

type NoteName = "demo" | "question" | "follows" | "running" | "stopped" | "resumed" | "verdict";

/** What a reader must know before the answers, in order. */
export function describeNotes({ run, canResume, caller }: Report): Record<NoteName, Line | undefined> {
  const { id, status, stopped, verdict } = run;
  const kept = run.resumes?.at(-1)?.kept;
  const resume = (stopped?.reason === "max_cost" ? STEPS.raiseCostLimit : STEPS.resume)(id)[caller];
  const finish = canResume && status !== "complete" && line` Finish it with: ${command(resume)}`;
  const decision = [
    verdict?.text,
    verdict?.answer && `(right answer: ${verdict.answer})`,
    verdict?.sided_with && `(sided with ${listed(verdict.sided_with)})`,
  ];
  const wait = command(STEPS.wait(id)[caller]);
  return {
    demo: run.scripted ? line`${strong("Demo:")} these answers are scripted. No model was called.` : undefined,
    question: line`${strong("Question:")} ${shorten(run.question, QUESTION_CHARS)}`,
    follows: run.follows ? line`${strong("Follows:")} ${run.follows}` : undefined,
    running: status === "running" ? line`${strong("Still running.")} Wait for it with: ${wait}` : undefined,
    stopped: stopped && line`${strong("Stopped early:")} ${stopped.message}${finish}`,
    resumed: kept && line`${strong("Resumed:")} ${counted(kept.length, "finished call")} kept and not made again.`,
    verdict: verdict && line`${strong("Verdict:")} ${shorten(joinDetails(decision, " "), 600)}`,
  };
}

export function composeOpening(report: Report): Block[] {
  const { status, kind, question } = report.run;
  const attendance = describeAttendance(report);
  const notes = describeNotes(report);
  const hasFindings = kind === "review" && status !== "running";
  if (kind === "review")
    notes.question = line`${shorten(question, QUESTION_CHARS)}${hasFindings && line`: ${describeCoverage(report)}; ${attendance}`}.`;
  return [
    { type: "heading", level: 1, status, line: line`${status}: ${hasFindings ? countFindings(report) : attendance}` },
    ...Object.values(notes).flatMap((note) => (note ? paragraph(note) : [])),
    ...describeAbsentDefaults(report),
  ];
}

/** The peers' labels are explained, unless the `shown` text has no use for them. */
export function composeCallTitle(
  { run }: Report,
  call: ReportedCall,
  { remark, shown }: { remark?: string | undefined; shown?: string } = {},
): Block[] {
  const details = joinDetails(
    [describeCall(call.attempt, run.review), shorten(call.attempt.model ?? "", 60), remark],
    ", ",
  );
  const mentionsPeers = call.peers.some(({ label }) => shown?.includes(label.slice(0, -2)) ?? true);
  const key = (mentionsPeers ? call.peers : []).map(({ label, name }) => `${label} is ${name}`).join(", ");
  return [
    { type: "heading", level: 3, line: line`${call.seat.label} (${details})` },
    ...(key ? [paragraph(line`${key}.`)] : []),
  ];
}

export function composeFooter({ run, calls, caller }: Report): Block[] {
  const { usage, cost_usd, baseline } = run;
  const files = run.files.filter((file) => file.kind !== "image" || file.sent_to.length > 0);
  const cached = usage?.cached_input_tokens ? ` (${grouped(usage.cached_input_tokens)} cached)` : "";
  const answers = calls.filter(({ attempt, role }) => attempt.ok && role === "seat");
  const qualify = (field: "usage" | "cost_usd"): string =>
    answers.every(({ attempt }) => attempt[field] !== undefined) ? "" : " where reported";
  const sent = new Set(files.filter(({ kind }) => kind !== "commits").map(({ path }) => path));
  const figures = [
    duration(run.duration_ms),
    usage &&
      `${grouped(usage.input_tokens)} tokens in${cached} and ${grouped(usage.output_tokens)} out${qualify("usage")}`,
    cost_usd !== undefined && `${run.cost_estimated ? "~" : ""}${dollars(cost_usd)}${qualify("cost_usd")}`,
    sent.size > 0 && `${counted(sent.size, "file")} sent`,
    baseline ? `baseline sealed (${baseline.sha256.slice(0, 12)})` : undefined,
  ];
  const more = paragraph(line`Everything: ${command(STEPS.showFull(run.id)[caller])}`);
  return [
    { type: "footer", line: [joinDetails(figures, " · ")] },
    ...describeCosts(calls),
    ...(run.unsaved || answers.length === 0 ? [] : [more]),
  ];
}
