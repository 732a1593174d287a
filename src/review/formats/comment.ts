// A review as one comment on a pull request.
import { clip, counted } from "../../base/text.js";
import type { Audit } from "../../runs/audit.js";
import { isDismissed } from "../../runs/findings/dismissed.js";
import type { Finding } from "../../runs/findings/schema.js";
import { renderFinding, renderFindingLine } from "./comment-finding.js";
import { needsAttention } from "./finding.js";
import { escapeBlocks, escapeLine, formatCode } from "./markdown-text.js";
import { describeOutcome } from "./outcome.js";

export interface CommentOptions {
  /** Findings whose full text is somewhere else, each with a few words on where. They take one line here. */
  elsewhere?: ReadonlyMap<Finding, string>;
  /** Hidden text to follow a finding whose text is nowhere else. */
  markFinding?: (finding: Finding) => string;
  /** Our own words, to follow the coverage. */
  remark?: string | undefined;
}

/** GitHub takes 65,536 characters. The rest is for the headings, the footer and what a caller adds. */
const MAX_BYTES = 62_000;
/** Full texts stop here, so that the later findings still get a line each. */
const FULL_TEXT_BYTES = 45_000;
const MAX_FILES_NAMED = 15;
const SYNTHESIS_CHARS = 4000;

const OPEN_SECTIONS = { confirmed: "Confirmed", disputed: "Disputed", unchecked: "Unchecked" };
const FOLDED_SECTIONS = { minor: "Minor", rejected: "Rejected", dismissed: "Dismissed", fixed: "Fixed" };

function fold(title: string, count: number, lines: string[]): string[] {
  if (lines.length === 0) return [];
  return [`<details><summary>${title} (${count})</summary>\n\n${lines.join("\n")}\n\n</details>`];
}

function renderSynthesis({ chair }: Audit): string[] {
  const text = chair?.rounds.find(({ ok }) => ok)?.text;
  if (!chair || !text) return [];
  return [`### Synthesis, by ${escapeLine(chair.label, 100)}`, escapeBlocks(text, SYNTHESIS_CHARS)];
}

function renderOpening(audit: Audit, remark: string | undefined): string[] {
  const { isWhole, counts, coverage, shortfall } = describeOutcome(audit);
  const missed = audit.coverage?.not_reviewed ?? [];
  const lines = missed
    .slice(0, MAX_FILES_NAMED)
    .map(({ path, reason }) => `- ${formatCode(clip(path, 200))} ${escapeLine(reason, 200)}`);
  if (missed.length > lines.length) lines.push(`- and ${missed.length - lines.length} more`);
  return [
    `## SuperBrain review: ${counts}`,
    ...(shortfall ? [`> [!${isWhole ? "WARNING" : "CAUTION"}]\n> ${escapeLine(shortfall, 1000)}`] : []),
    [escapeLine(coverage, 1000), remark].filter(Boolean).join(" "),
    ...fold("Not reviewed", missed.length, lines),
    ...renderSynthesis(audit),
  ];
}

/** Each finding's text, in the order given, for as long as there is room. */
function fitFindings(findings: Finding[], audit: Audit, used: number, options: CommentOptions): Map<Finding, string> {
  const texts = new Map<Finding, string>();
  let size = used;
  for (const finding of findings) {
    const where = options.elsewhere?.get(finding);
    const isHere = needsAttention(finding) && where === undefined;
    const mark = isHere && options.markFinding ? `\n\n${options.markFinding(finding)}` : "";
    const fits = (text: string, limit: number): boolean => size + Buffer.byteLength(text) <= limit;
    const full = isHere ? renderFinding(finding, audit) + mark : undefined;
    const line = renderFindingLine(finding, audit) + (where ? ` (${where})` : mark);
    const text = full && fits(full, FULL_TEXT_BYTES) ? full : line;
    if (!fits(text, MAX_BYTES)) break;
    texts.set(finding, text);
    size += Buffer.byteLength(text) + 2;
  }
  return texts;
}

export function renderComment(audit: Audit, options: CommentOptions = {}): string {
  const { findings = [], fixed = [], review } = audit;
  const opening = renderOpening(audit, options.remark);
  const all = [...findings.filter(needsAttention), ...findings.filter((one) => !needsAttention(one)), ...fixed];
  const texts = fitFindings(all, audit, Buffer.byteLength(opening.join("\n\n")), options);
  const chooseSection = (finding: Finding): string =>
    fixed.includes(finding) ? "fixed" : isDismissed(finding) ? "dismissed" : finding.status;
  const select = (section: string): Finding[] => all.filter((finding) => chooseSection(finding) === section);
  const listTexts = (section: string): string[] => select(section).flatMap((finding) => texts.get(finding) ?? []);
  const omitted = all.length - texts.size;
  const commit = review?.pull_request ? ` of commit ${review.pull_request.head.slice(0, 12)}` : "";
  const blocks = [
    ...opening,
    ...Object.entries(OPEN_SECTIONS).flatMap(([section, title]) =>
      listTexts(section).length > 0 ? [`### ${title}`, ...listTexts(section)] : [],
    ),
    ...Object.entries(FOLDED_SECTIONS).flatMap(([section, title]) =>
      fold(title, select(section).length, listTexts(section)),
    ),
    ...(omitted > 0 ? [`**${counted(omitted, "more finding")} did not fit in this comment.**`] : []),
    `---\n<sub>Written by AI models. Review ${formatCode(audit.id)}${commit}.</sub>`,
  ];
  return `${blocks.join("\n\n")}\n`;
}
