import { printable } from "../base/text.js";
import type { Audit, AuditSeat } from "../runs/audit.js";
import { quoted, titleOf } from "./answers.js";
import { failures, footer, headline, materialNotes, notes, section, warnings } from "./outcome.js";
import { changes, dissent, positions, ranking, split } from "./views.js";

/** Every attempt of these seats, whole. */
export function renderAnswers(audit: Audit, seats: readonly AuditSeat[], round?: number): string {
  const parts = seats.flatMap((seat) =>
    seat.rounds
      .filter((entry) => round === undefined || entry.round === round)
      .flatMap((entry) => [...(entry.attempts ?? []), entry])
      .flatMap((attempt) => [
        titleOf(audit, seat, attempt),
        ...(attempt.running ? ["Still answering."] : []),
        ...(attempt.error ? [`Failed (${attempt.error.code}): ${attempt.error.message}`] : []),
        ...[attempt.text, attempt.partial_text].flatMap((text) => (text ? [quoted(text)] : [])),
      ]),
  );
  return `${printable(parts.join("\n\n") || "No call was made.")}\n`;
}

/** What the digest says, with both rounds and no limit on length. */
export function renderEverything(audit: Audit): string {
  const views =
    audit.kind === "consultation" ? [positions, split, changes, dissent, ranking].flatMap((view) => view(audit)) : [];
  const files = audit.files.map(({ path, bytes, sha256 }) => `${path} (${bytes} bytes, sha256 ${sha256})`);
  const parts = [
    headline(audit),
    ...notes(audit),
    ...(audit.question.length > 400 || audit.question.includes("\n") ? [quoted(audit.question)] : []),
    ...views,
    ...warnings(audit),
    ...section("Answers", [renderAnswers(audit, [...audit.seats, ...(audit.chair ? [audit.chair] : [])]).trimEnd()]),
    ...failures(audit),
    ...section(
      "Material",
      [...files, ...materialNotes(audit)].map((line) => `- ${line}`),
    ),
    ...section("Baseline", audit.baseline?.text ? [quoted(audit.baseline.text)] : []),
    footer(audit),
  ];
  return `${printable(parts.join("\n\n"))}\n`;
}
