// What went wrong in a run, and what to do about it.
import type { Fix } from "../base/errors.js";
import { STEPS } from "../base/hint.js";
import { listed } from "../base/text.js";
import { describeCall } from "../runs/call-name.js";
import { type Block, command, type Line, limitLines, line, mention, paragraph, section, shorten } from "./document.js";
import { chooseFix, type Report, type ReportedCall } from "./report.js";

/** In a review, one cause can fail a seat's call for every part. */
const MOST_FAILURES = 8;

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
