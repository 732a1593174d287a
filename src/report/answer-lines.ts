// The answers that a digest quotes.
import { STEPS } from "../base/hint.js";
import { grouped, listed } from "../base/text.js";
import { extractRevisedAnswer } from "../table/revised-answer.js";
import { type StanceLabel, withoutStanceLines } from "../table/stance.js";
import { type Block, command, line, paragraph, section } from "./document.js";
import { quoteText, renderMarkdown } from "./markdown.js";
import type { Report, ReportedCall } from "./report.js";
import { composeCallTitle } from "./run-lines.js";
import { chooseAnswers, type ShownAnswer } from "./shown-answers.js";

const TITLE_WORDS = 10;

export const countWords = (text: string): number => text.split(/\s+/).length;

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

function readProse({ run }: Report, { role, attempt: { text = "", round, point_verdicts } }: ReportedCall): string {
  if (role === "chair" || run.kind !== "consultation") return text;
  // The sections above have said these already.
  const closing: StanceLabel[] = ["POSITION", "CONFIDENCE", "CHANGED", "RANKING"];
  const prose =
    round === 2
      ? extractRevisedAnswer(text, point_verdicts)
      : withoutStanceLines(text, run.points ? ["POINT", ...closing] : closing);
  return prose.trim() || text;
}

/** On an open question, a second dissenter's answer gives way when words run out. Its reasons stand under the points. */
function fitAnswers(report: Report, finals: readonly ReportedCall[], words: number): ShownAnswer[] {
  const { run, conclusions } = report;
  // With no record to show later, an answer that is left out is lost.
  if (!conclusions || run.unsaved) return finals.map(({ seat }) => ({ seat }));
  let left = words;
  let hasDissenter = false;
  return chooseAnswers(conclusions).filter(({ seat, role }) => {
    const call = finals.find((final) => final.seat === seat);
    const needed = call ? countWords(quoteText(readProse(report, call))) + TITLE_WORDS : 0;
    if (run.points && role === "dissents" && hasDissenter && needed > left) return false;
    hasDissenter ||= role === "dissents";
    left -= needed;
    return true;
  });
}

/** The chair's synthesis and the answers that matter, in at most `room` characters and about `words` words. */
export function composeAnswers(report: Report, room: number, words: number): Block[] {
  const { run, calls, caller } = report;
  const finals = calls.filter(({ isFinal }) => isFinal);
  const seats = finals.filter(({ role }) => role === "seat" && !run.findings);
  const chosen = fitAnswers(report, seats, words);
  const full = command(STEPS.showFull(run.id)[caller]);
  const dissenters = (report.conclusions ? chooseAnswers(report.conclusions) : []).filter(
    ({ role }) => role === "dissents",
  );
  const left = seats
    .filter(({ seat }) => !chosen.some((shown) => shown.seat === seat))
    .map(({ seat }) => `${seat.label}${dissenters.some((other) => other.seat === seat) ? " (who also dissents)" : ""}`);
  const elsewhere =
    left.length > 0
      ? [paragraph(line`The critiques, and the answer${left.length > 1 && "s"} of ${listed(left)}: ${full}`)]
      : [];
  const answers = [...finals.filter(({ role }) => role === "chair"), ...chosen].flatMap((shown) => {
    const call = finals.find(({ seat }) => seat === shown.seat);
    const whole = call?.attempt.text;
    if (!call || whole === undefined) return [];
    const prose = readProse(report, call);
    const title = composeCallTitle(report, call, {
      remark: call.role === "seat" ? shown.role : undefined,
      shown: prose,
    });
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
