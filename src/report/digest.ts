import type { CallerKind } from "../base/hint.js";
import type { Audit } from "../runs/audit.js";
import { composeAnswers, countWords } from "./answer-lines.js";
import { composeConclusions } from "./conclusion-lines.js";
import { type Block, limitLines, line, list, section, shorten } from "./document.js";
import { composeFailures, describeWarnings } from "./failure-lines.js";
import { composeFindings } from "./finding-lines.js";
import { renderMarkdown } from "./markdown.js";
import { describeMaterial } from "./material-lines.js";
import { buildReport, type Report } from "./report.js";
import { composeFooter, composeOpening } from "./run-lines.js";
import { sumUpFiltered } from "./skipped.js";

/** Hosts cut a command's output at about 25,000 tokens or 30,000 characters. */
export const DIGEST_LIMIT = 24_000;
const HEADINGS_ROOM = 200;
const WORDS_A_SEAT = 320;
/** What is kept for the answers, or for a review's synthesis, however many claims there are. */
const ANSWERS_ROOM = 4000;
/** The most characters of one text in a claim. They are tried in turn, until the claims fit. */
const TEXT_LIMITS = [1200, 600, 300, 150, 60];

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
  const { findings = [], fixed = [] } = report.run;
  for (let most = findings.length + fixed.length; most > 0 && measure(blocks) > room; ) {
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
  const material = describeMaterial({
    ...report.run,
    skipped: report.run.coverage ? [] : sumUpFiltered(report.run.skipped),
  }).map((note) => line`${shorten(note, 160)}`);
  const opening = composeOpening(report);
  const warnings = section("Warnings", list(describeWarnings(report)));
  const after = [
    ...composeFailures(report),
    ...section("Material", list(limitLines(material, 8))),
    ...composeFooter(report),
  ];
  const room = DIGEST_LIMIT - HEADINGS_ROOM - measure([...opening, ...warnings, ...after]);
  const claims = fitClaims(report, room - ANSWERS_ROOM);
  const before = [...opening, ...claims, ...warnings];
  const words = WORDS_A_SEAT * report.attendance.seats - countWords(renderMarkdown([...before, ...after]));
  return [...before, ...composeAnswers(report, room - measure(claims), words), ...after];
}

export function renderDigest(audit: Audit, caller?: CallerKind): string {
  return renderMarkdown(composeDigest(buildReport(audit, caller)));
}
