import { clip, counted, duration, grouped, listed, oneLine } from "../base/text.js";
import type { Attempt, Audit, AuditSeat } from "../runs/audit.js";
import { finalAnswerOf, seatsThatAnswered } from "../runs/fold.js";

/** A model's or a user's words on one bounded line, so that they cannot start a heading or an item of their own. */
export function inline(text: string, limit: number): string {
  return clip(oneLine(text.slice(0, limit * 4)), limit);
}

export function section(title: string, lines: readonly string[]): string[] {
  return lines.length > 0 ? [`## ${title}\n\n${lines.join("\n")}`] : [];
}

export function bounded(lines: string[], most: number): string[] {
  return lines.length > most
    ? [...lines.slice(0, most), `- and ${lines.length - most} more, in the audit record`]
    : lines;
}

function failureOf(seat: AuditSeat): Attempt | undefined {
  const latest = seat.rounds.at(-1);
  return latest?.error ? latest : undefined;
}

export function headline(audit: Audit): string {
  const { status, seats, planned_rounds } = audit;
  const codeOf = (seat: AuditSeat): string | undefined => failureOf(seat)?.error?.code;
  const reasons = [...new Set(seats.flatMap((seat) => codeOf(seat) ?? []))].map(
    (code) =>
      `${seats.flatMap((seat) => (codeOf(seat) === code ? seat.id : [])).join(", ")}: ${code.replaceAll("_", " ")}`,
  );
  const reached = Math.max(1, ...seats.flatMap(({ rounds }) => rounds.map(({ round }) => round)));
  const count = `${seatsThatAnswered(audit, reached).length} of ${counted(seats.length, "seat")} answered`;
  const where = planned_rounds > 1 && (status === "running" || status === "failed") ? ` in round ${reached}` : "";
  return `# ${status}: ${count}${where}${reasons.length > 0 ? ` (${reasons.join("; ")})` : ""}`;
}

/** What a reader must know before the answers. */
export function notes(audit: Audit): string[] {
  const { id, stopped, verdict } = audit;
  const canResume = audit.kind === "consultation" && audit.status !== "complete" && stopped?.reason !== "too_few_seats";
  const kept = audit.resumes?.at(-1)?.kept.length;
  const decision = verdict && [
    verdict.text,
    verdict.answer && `(right answer: ${verdict.answer})`,
    verdict.sided_with && `(sided with ${listed(verdict.sided_with)})`,
  ];
  return [
    audit.scripted && "**Demo:** these answers are scripted. No model was called.",
    `**Question:** ${inline(audit.question, 400)}`,
    audit.follows && `**Follows:** ${audit.follows}`,
    audit.status === "running" && `**Still running.** Wait for it with: superbrain wait ${id}`,
    stopped && `**Stopped early:** ${stopped.message}${canResume ? ` Finish it with: superbrain resume ${id}` : ""}`,
    kept !== undefined && `**Resumed:** ${counted(kept, "finished call")} kept and not made again.`,
    decision && `**Verdict:** ${inline(decision.filter(Boolean).join(" "), 600)}`,
  ].flatMap((note) => note || []);
}

export function failures(audit: Audit): string[] {
  const { diagnosis, chair } = audit;
  const lines = [...audit.seats, ...(chair ? [chair] : [])].flatMap((seat) => {
    const failure = failureOf(seat);
    if (!failure?.error) return [];
    const { code, message, hint } = failure.error;
    const where = seat === chair ? "chair" : `round ${failure.round}`;
    const partial = failure.partial_text
      ? [`  What it had written: superbrain show ${audit.id} --seat ${seat.id}`]
      : [];
    // A diagnosis of the cause makes each seat's own hint misleading.
    const fix = diagnosis && code !== "not_installed" ? [] : [`  Fix: ${inline(hint.replace(/^Run: /, ""), 300)}`];
    return [`- **${seat.label}** (${where}, ${code}): ${inline(message, 500)}`, ...fix, ...partial];
  });
  // A run that was stopped says how to finish it at the top.
  const canResume =
    lines.length > 0 && audit.kind === "consultation" && audit.finished_at && !audit.stopped && !audit.unsaved;
  const resume = canResume
    ? `Once that is mended, make just the missing calls: superbrain resume ${audit.id}`
    : undefined;
  const after = diagnosis ? `${diagnosis.message} ${diagnosis.hint}` : resume;
  return section("Failures", after ? [...lines, "", after] : lines);
}

export function warnings(audit: Audit): string[] {
  const ofSeats = audit.seats.flatMap((seat) => {
    const final = finalAnswerOf(seat);
    const flags = (final?.citation_flags ?? []).map(
      ({ citation, problem }) => `its citation "${inline(citation, 80)}" does not match: ${problem}`,
    );
    const mismatch = final?.output_errors
      ? [`its answer does not match output_schema: ${final.output_errors.join("; ")}`]
      : [];
    const own = new Set(seat.rounds.flatMap((round) => round.warnings ?? []));
    return [...mismatch, ...own, ...flags].map((message) => `${seat.label}: ${message}`);
  });
  return section(
    "Warnings",
    bounded(
      [...audit.warnings, ...ofSeats].map((message) => `- ${inline(message, 300)}`),
      12,
    ),
  );
}

/** What was left out of the request or changed in it. */
export function materialNotes(facts: Pick<Audit, "masked" | "skipped" | "notes">): string[] {
  const { masked = [], skipped = [] } = facts;
  return [
    ...masked.map(
      ({ where, kind, count }) => `Masked in ${where} (best effort): ${kind}${count > 1 ? ` × ${count}` : ""}`,
    ),
    ...skipped.map(({ path, reason }) => `Not sent: ${path} ${reason}`),
    ...(facts.notes ?? []).map(({ path, note }) => `Note: ${path} ${note}`),
  ];
}

export function footer(audit: Audit): string {
  const { usage, cost_usd, files, baseline, id } = audit;
  const calls = audit.seats.flatMap(({ rounds }) => rounds).filter((round) => round.ok);
  const whereReported = (field: "usage" | "cost_usd"): string =>
    calls.every((call) => call[field] !== undefined) ? "" : " where reported";
  const figures = [
    duration(audit.duration_ms),
    usage &&
      `${grouped(usage.input_tokens)} tokens in and ${grouped(usage.output_tokens)} out${whereReported("usage")}`,
    cost_usd !== undefined && `$${cost_usd.toFixed(4)}${whereReported("cost_usd")}`,
    files.length > 0 && `${counted(files.length, "file")} sent`,
    baseline && `baseline sealed (${baseline.sha256.slice(0, 12)})`,
  ];
  return `---\n${figures.filter(Boolean).join(" · ")}${audit.unsaved || calls.length === 0 ? "" : `\n\nEverything: superbrain show ${id} --full`}`;
}
