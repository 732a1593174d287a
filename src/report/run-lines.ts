// The parts of a report that every kind of run has.
import type { Fix } from "../base/errors.js";
import { STEPS } from "../base/hint.js";
import { counted, dollars, duration, grouped, listed, printableLine } from "../base/text.js";
import type { Audit } from "../runs/audit.js";
import { describeCall } from "../runs/call-name.js";
import type { ImageFacts } from "../runs/header.js";
import { describeCosts } from "./cost-line.js";
import {
  type Block,
  command,
  joinDetails,
  type Line,
  limitLines,
  line,
  mention,
  paragraph,
  section,
  shorten,
  strong,
} from "./document.js";
import { countFindings, describeCoverage } from "./finding-lines.js";
import { chooseFix, type Report, type ReportedCall } from "./report.js";

export const QUESTION_CHARS = 400;
/** In a review, one cause can fail a seat's call for every part. */
const MOST_FAILURES = 8;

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
  const when =
    run.planned_rounds > 1 && (run.status === "running" || run.status === "failed") && line` in round ${round}`;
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

/** A default CLI that the user never installed is no fault to fix, unless too few are left for a table. */
function isAbsentDefault(
  { default_seats, stopped }: Report["run"],
  { role, attempt, isLatest }: ReportedCall,
): boolean {
  const isAbsent = role === "seat" && isLatest && attempt.error?.code === "not_installed";
  return isAbsent && default_seats === true && stopped?.reason !== "too_few_seats";
}

export function describeAbsentDefaults({ run, calls }: Report): Block[] {
  const labels = calls.filter((call) => isAbsentDefault(run, call)).map(({ seat }) => seat.label);
  if (labels.length === 0) return [];
  const fix = run.config_path
    ? line`List the seats that you have in your config.`
    : line`To seat only what you have: ${command("superbrain init")}`;
  return [
    paragraph(line`Of the default seats, ${listed(labels)} ${labels.length > 1 ? "are" : "is"} not installed. ${fix}`),
  ];
}

export function composeFailures({ run, calls, canResume, caller }: Report): Block[] {
  const told = new Set<string>();
  const items = calls.flatMap((call) => {
    const { seat, attempt, isLatest } = call;
    const failure = `${seat.id} ${attempt.error?.message}`;
    if (!attempt.error || !isLatest || isAbsentDefault(run, call) || told.has(failure)) return [];
    // The opening has said that the run was interrupted, and how to finish it.
    if (run.stopped?.reason === "signal" && attempt.error.code === "cancelled" && !attempt.partial_text) return [];
    told.add(failure);
    const item = [
      line`${mention(seat)} (${describeCall(attempt, run.review)}, ${attempt.error.code}): ${shorten(attempt.error.message, 500)}`,
    ];
    // The record holds a cancelled call's hint as a shell command.
    const isResumedByTool = caller === "mcp" && canResume && attempt.error.code === "cancelled";
    const fix: Fix | undefined = isResumedByTool
      ? { type: "command", text: STEPS.resume(run.id).mcp }
      : chooseFix(run, attempt);
    if (fix) item.push(line`Fix: ${{ type: fix.type, text: shorten(fix.text, 300) }}`);
    if (attempt.partial_text) item.push(line`What it had written: ${command(STEPS.showSeat(run.id, seat.id)[caller])}`);
    return [item];
  });
  const more =
    items.length > MOST_FAILURES ? [[line`and ${items.length - MOST_FAILURES} more, in the audit record`]] : [];
  const blocks: Block[] =
    items.length > 0 ? [{ type: "list", items: [...items.slice(0, MOST_FAILURES), ...more] }] : [];
  // A run that was stopped says how to finish it at the top.
  const offersResume = items.length > 0 && canResume && run.finished_at && !run.stopped && !run.unsaved;
  const resume = line`Once that is fixed, make just the missing calls: ${command(STEPS.resume(run.id)[caller])}`;
  if (run.diagnosis) blocks.push(paragraph(line`${run.diagnosis.message} ${run.diagnosis.hint}`));
  else if (offersResume) blocks.push(paragraph(resume));
  return section("Failures", blocks);
}

export function describeWarnings({ run, calls }: Report): Line[] {
  const finals = new Map(calls.flatMap(({ seat, attempt, isFinal }) => (isFinal ? [[seat, attempt] as const] : [])));
  const seats = new Set(calls.flatMap(({ seat, role }) => (role === "seat" ? seat : [])));
  const ofSeats = [...seats].flatMap((seat) => {
    const { output_errors, citation_flags = [] } = finals.get(seat) ?? {};
    return [
      ...(output_errors ? [`its answer does not match output_schema: ${output_errors.join("; ")}`] : []),
      ...new Set(seat.rounds.flatMap(({ warnings = [] }) => warnings)),
      ...citation_flags.map(
        ({ citation, problem }) => `its citation "${shorten(citation, 80)}" does not match: ${problem}`,
      ),
    ].map((message) => `${seat.label}: ${message}`);
  });
  return limitLines(
    [...run.warnings, ...ofSeats].map((message) => line`${shorten(message, 300)}`),
    12,
  );
}

function describeImages(images: readonly ImageFacts[]): string[] {
  const [first] = images;
  if (!first) return [];
  const { sent_to, not_sent_to } = first;
  const names = images.map(({ path }) => path).join(", ");
  return [
    ...(sent_to.length > 0 ? [`Not masked: an image is sent as it is, with any secret that it shows: ${names}`] : []),
    ...(not_sent_to.length > 0 ? [`Not sent to ${listed(not_sent_to)}, which cannot take images: ${names}`] : []),
  ];
}

/** What was left out of the request or changed in it, one line each. It takes a run's header or its record. */
export function describeMaterial(
  run: Partial<Pick<Audit, "masked" | "skipped" | "notes" | "files"> & { images: ImageFacts[] | undefined }>,
): string[] {
  const { masked = [], skipped = [], notes = [], files = [] } = run;
  return [
    ...describeImages(run.images ?? files.filter((file) => file.kind === "image")),
    ...masked.map(
      ({ where, kind, count }) => `Masked in ${where} (best effort): ${kind}${count > 1 ? ` × ${count}` : ""}`,
    ),
    ...skipped.map(({ path, reason }) => `Not sent: ${path} ${reason}`),
    ...notes.map(({ path, note }) => `Note: ${path} ${note}`),
  ].map(printableLine);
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
