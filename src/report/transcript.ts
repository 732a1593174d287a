import { counted, printable } from "../base/text.js";
import type { Audit } from "../runs/audit.js";
import { hasParts } from "../runs/call-name.js";
import type { JournalEntry } from "../runs/journal.js";
import { composeConclusions } from "./conclusion-lines.js";
import { type Block, line, list, paragraph, section } from "./document.js";
import { composeFailures, describeWarnings } from "./failure-lines.js";
import { composeFindings } from "./finding-lines.js";
import { describeMaterial } from "./material-lines.js";
import type { Report, ReportedCall } from "./report.js";
import { composeCallTitle, composeFooter, composeOpening, QUESTION_CHARS } from "./run-lines.js";

interface CallFilter {
  seat?: string | undefined;
  round?: number | undefined;
}

type SentPrompt = Pick<Extract<JournalEntry, { type: "call_started" }>, "seat" | "round" | "part" | "chair" | "prompt">;

const quote = (text: string | undefined): Block[] => (text ? [{ type: "quote", text }] : []);

function composeCalls(report: Report, calls: ReportedCall[]): Block[] {
  if (calls.length === 0) return [paragraph(line`No call was made.`)];
  return calls.flatMap((call) => {
    const { running, error, text, partial_text } = call.attempt;
    return [
      ...composeCallTitle(report, call),
      ...(running ? [paragraph(line`Still answering.`)] : []),
      ...(error ? [paragraph(line`Failed (${error.code}): ${error.message}`)] : []),
      ...quote(text),
      ...quote(partial_text),
    ];
  });
}

/** The whole run with no limit on length, or only the answers of one seat or round. */
export function composeTranscript(report: Report, { seat, round }: CallFilter = {}): Block[] {
  const { run, calls } = report;
  if (seat !== undefined || round !== undefined) {
    return composeCalls(
      report,
      calls.filter(
        (call) => call.seat.id === (seat ?? call.seat.id) && call.attempt.round === (round ?? call.attempt.round),
      ),
    );
  }
  const files = run.files.map(({ path, bytes, sha256 }) => line`${path} (${bytes} bytes, sha256 ${sha256})`);
  return [
    ...composeOpening(report),
    ...(run.question.length > QUESTION_CHARS || run.question.includes("\n") ? quote(run.question) : []),
    ...(run.findings ? composeFindings(report) : composeConclusions(report)),
    ...section("Warnings", list(describeWarnings(report))),
    ...section("Answers", composeCalls(report, calls)),
    ...composeFailures(report),
    ...section("Material", list([...files, ...describeMaterial(run).map((note) => line`${note}`)])),
    ...section("Baseline", quote(run.baseline?.text)),
    ...composeFooter(report),
  ];
}

export function listPrompts(entries: readonly JournalEntry[], filter: CallFilter): SentPrompt[] {
  return entries
    .filter((entry) => entry.type === "call_started")
    .filter(({ seat, round }) => seat === (filter.seat ?? seat) && round === (filter.round ?? round))
    .map(({ seat, round, part, chair, prompt }) => ({ seat, round, part, chair, prompt }));
}

export function renderPrompts(prompts: readonly SentPrompt[], { review }: Audit): string {
  const parts = prompts.map(
    ({ seat, round, part, chair, prompt }) =>
      `===== To ${seat}, ${chair ? "as chair" : `round ${round}`}${part && hasParts(review) ? `, part ${part}` : ""} (${counted(prompt.length, "character")}) =====\n${prompt}\n`,
  );
  return printable(parts.join("\n") || "No prompt was sent.\n");
}
