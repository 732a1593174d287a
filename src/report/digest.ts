import { type CallerKind, STEPS } from "../base/hint.js";
import { grouped, listed } from "../base/text.js";
import type { Audit } from "../runs/audit.js";
import { extractRevisedAnswer } from "../table/revised-answer.js";
import { type StanceLabel, withoutStanceLines } from "../table/stance.js";
import { composeConclusions } from "./conclusion-lines.js";
import { type Block, command, limitLines, line, list, paragraph, section, shorten } from "./document.js";
import { composeFindings } from "./finding-lines.js";
import { quoteText, renderMarkdown } from "./markdown.js";
import { buildReport, type Report, type ReportedCall } from "./report.js";
import {
  composeCallTitle,
  composeFailures,
  composeFooter,
  composeOpening,
  describeMaterial,
  describeWarnings,
} from "./run-lines.js";
import { chooseAnswers, type ShownAnswer } from "./shown-answers.js";

/** Hosts cut a command's output at about 25,000 tokens or 30,000 characters. */
export const DIGEST_LIMIT = 24_000;
const HEADINGS_ROOM = 200;
/** What is kept for the answers, or for a review's synthesis, however many claims there are. */
const ANSWERS_ROOM = 4000;
/** The most characters of one text in a claim. They are tried in turn, until the claims fit. */
const TEXT_LIMITS = [1200, 600, 300, 150, 60];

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

function readProse({ run }: Report, { role, attempt: { text = "", round } }: ReportedCall): string {
  if (role === "chair" || run.kind !== "consultation") return text;
  // The sections above have said these already.
  const closing: StanceLabel[] = ["POSITION", "CONFIDENCE", "CHANGED", "RANKING"];
  const prose =
    round === 2 ? extractRevisedAnswer(text) : withoutStanceLines(text, run.points ? ["POINT", ...closing] : closing);
  return prose.trim() || text;
}

/** The chair's synthesis and the answers that matter, in at most `room` characters. */
function composeAnswers(report: Report, room: number): Block[] {
  const { run, calls, conclusions, caller } = report;
  const finals = calls.filter(({ isFinal }) => isFinal);
  const seats = finals.filter(({ role }) => role === "seat" && !run.findings);
  const chosen: ShownAnswer[] = conclusions ? chooseAnswers(conclusions) : seats.map(({ seat }) => ({ seat }));
  const left = seats.filter(({ seat }) => !chosen.some((shown) => shown.seat === seat)).map(({ seat }) => seat.label);
  const full = command(STEPS.showFull(run.id)[caller]);
  const elsewhere =
    left.length > 0
      ? [paragraph(line`The critiques, and the answer${left.length > 1 && "s"} of ${listed(left)}: ${full}`)]
      : [];
  const answers = [...finals.filter(({ role }) => role === "chair"), ...chosen].flatMap((shown) => {
    const call = finals.find(({ seat }) => seat === shown.seat);
    const whole = call?.attempt.text;
    if (!call || whole === undefined) return [];
    const prose = readProse(report, call);
    const title = composeCallTitle(call, { remark: call.role === "seat" ? shown.role : undefined, shown: prose });
    const text = prose.slice(0, Math.max(0, room));
    const show = command(STEPS.showSeat(run.id, call.seat.id)[caller]);
    const cutNote = paragraph(line`Cut short. All ${grouped(whole.length)} characters: ${show}`);
    return { role: call.role, title, text, length: quoteText(text).length, cutNote };
  });
  const framing = answers.reduce((sum, { title, cutNote }) => sum + renderMarkdown([...title, cutNote]).length + 5, 0);
  const limit = shareRoom(
    answers.map(({ length }) => length),
    room - framing - renderMarkdown(elsewhere).length,
  );
  const compose = (wanted: string): Block[] =>
    answers
      .filter(({ role }) => role === wanted)
      .flatMap(({ title, text, length, cutNote }): Block[] => [
        ...title,
        { type: "quote", text, limit },
        ...(length > limit ? [cutNote] : []),
      ]);
  return [...section("Synthesis", compose("chair")), ...section("Final answers", [...compose("seat"), ...elsewhere])];
}

const measure = (blocks: Block[]): number => renderMarkdown(blocks).length + 1;

/** Texts are shortened first. Only then do the lowest findings give way, and the digest says how many. */
function fitClaims(report: Report, room: number): Block[] {
  const compose = (limit: number, most?: number): Block[] =>
    report.run.findings ? composeFindings(report, limit, most) : composeConclusions(report, limit);
  let blocks: Block[] = [];
  for (const limit of TEXT_LIMITS) {
    blocks = compose(limit);
    if (measure(blocks) <= room) return blocks;
  }
  for (let most = report.run.findings?.length ?? 0; most > 0 && measure(blocks) > room; ) {
    most = Math.floor(most * 0.9);
    blocks = compose(150, most);
  }
  return blocks;
}

/** The summary that is shown by default. As Markdown it stays within DIGEST_LIMIT. */
export function composeDigest(report: Report): Block[] {
  // While seats are still answering, part of a result would read as the whole, and a host would read it twice.
  if (report.run.status === "running") return [...composeOpening(report), ...composeFailures(report)];

  // A review lists what was not sent under its coverage.
  const material = describeMaterial(report.run.coverage ? { ...report.run, skipped: [] } : report.run).map(
    (note) => line`${shorten(note, 160)}`,
  );
  const opening = composeOpening(report);
  const warnings = section("Warnings", list(describeWarnings(report)));
  const after = [
    ...composeFailures(report),
    ...section("Material", list(limitLines(material, 8))),
    ...composeFooter(report),
  ];
  const room = DIGEST_LIMIT - HEADINGS_ROOM - measure([...opening, ...warnings, ...after]);
  const claims = fitClaims(report, room - ANSWERS_ROOM);
  return [...opening, ...claims, ...warnings, ...composeAnswers(report, room - measure(claims)), ...after];
}

export function renderDigest(audit: Audit, caller?: CallerKind): string {
  return renderMarkdown(composeDigest(buildReport(audit, caller)));
}
