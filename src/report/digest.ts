import { grouped } from "../base/text.js";
import type { Audit } from "../runs/audit.js";
import { withoutStanceLines } from "../table/stance.js";
import { composeConclusions } from "./conclusion-lines.js";
import { type Block, command, limitLines, line, list, paragraph, section, shorten } from "./document.js";
import { quoteText, renderMarkdown } from "./markdown.js";
import { buildReport, type Report } from "./report.js";
import {
  composeCallTitle,
  composeFailures,
  composeFooter,
  composeOpening,
  describeMaterial,
  describeWarnings,
} from "./run-lines.js";

/** Hosts cut a command's output at about 25,000 tokens or 30,000 characters. */
export const DIGEST_LIMIT = 24_000;
const HEADINGS_ROOM = 200;

/** Shares `room` so that short texts stay whole and the long ones get equal parts of the rest. */
function shareRoom(lengths: number[], room: number): number {
  let left = room;
  for (const [index, length] of lengths.toSorted((a, b) => a - b).entries()) {
    const share = Math.floor(left / (lengths.length - index));
    if (length > share) return share;
    left -= length;
  }
  return Number.POSITIVE_INFINITY;
}

/** The chair's synthesis and the final answers, in at most `room` characters. */
function composeAnswers({ run, calls }: Report, room: number): Block[] {
  const answers = calls.flatMap((call) => {
    const whole = call.attempt.text;
    if (!call.isFinal || whole === undefined) return [];
    // The sections above have said these already.
    const prose = withoutStanceLines(whole, ["POSITION", "CONFIDENCE", "CHANGED", "RANKING"]).trim() || whole;
    const text = prose.slice(0, Math.max(0, room));
    const show = command(`superbrain show ${run.id} --seat ${call.seat.id}`);
    const cutNote = paragraph(line`Cut short. All ${grouped(whole.length)} characters: ${show}`);
    return { role: call.role, title: composeCallTitle(call), text, length: quoteText(text).length, cutNote };
  });
  const framing = answers.reduce((sum, { title, cutNote }) => sum + renderMarkdown([...title, cutNote]).length + 5, 0);
  const limit = shareRoom(
    answers.map(({ length }) => length),
    room - framing,
  );
  const compose = (wanted: string): Block[] =>
    answers
      .filter(({ role }) => role === wanted)
      .flatMap(({ title, text, length, cutNote }): Block[] => [
        ...title,
        { type: "quote", text, limit },
        ...(length > limit ? [cutNote] : []),
      ]);
  return [...section("Synthesis", compose("chair")), ...section("Final answers", compose("seat"))];
}

/** The summary that is shown by default. As Markdown it stays within DIGEST_LIMIT. */
export function composeDigest(report: Report): Block[] {
  // While seats are still answering, part of a result would read as the whole, and a host would read it twice.
  if (report.run.status === "running") return [...composeOpening(report), ...composeFailures(report)];

  const material = describeMaterial(report.run).map((note) => line`${shorten(note, 160)}`);
  const before = [
    ...composeOpening(report),
    ...composeConclusions(report),
    ...section("Warnings", list(describeWarnings(report))),
  ];
  const after = [
    ...composeFailures(report),
    ...section("Material", list(limitLines(material, 8))),
    ...composeFooter(report),
  ];
  const room = DIGEST_LIMIT - HEADINGS_ROOM - renderMarkdown([...before, ...after]).trimEnd().length;
  return [...before, ...composeAnswers(report, room), ...after];
}

export function renderDigest(audit: Audit): string {
  return renderMarkdown(composeDigest(buildReport(audit)));
}
