import { ANY_PEER_LABEL } from "../base/peer-labels.js";
import { replaceSpans } from "../privacy/spans.js";
import { findVerdictLines } from "./points.js";
import { findOwnLines } from "./stance/lines.js";
import { withoutStanceLines } from "./stance.js";

const FLAW = new RegExp(String.raw`^\W{0,8}FLAW\b.{0,12}${ANY_PEER_LABEL}`, "i");
const HEADING = /^(?:#{1,6} .*|\*\*[^*]{1,40}\*\*|[^.。!?]{1,40}[:：]|[-*_]{3,})$/;
const ANSWER_HEADING =
  /^(?:#{1,6} |\*\*)(?:\d\. )?(?:(?:my )?(?:final|revised) answer|最终答案|修订后的?(?:答案|回答))[:：*\s]*$/i;

/** A round 2 reply without what it says of the peers and of the points, and without its closing lines. */
export function extractRevisedAnswer(reply: string): string {
  const text = withoutStanceLines(reply, ["POSITION", "CONFIDENCE", "CHANGED", "RANKING"]);
  const verdictStarts = new Set(findVerdictLines(text).map(({ start }) => start));
  const lines = findOwnLines(text);
  const cuts = new Set<(typeof lines)[number]>();
  for (const [index, own] of lines.entries()) {
    if (!verdictStarts.has(own.start) && !FLAW.test(own.line)) continue;
    for (let above = index - 1; above >= index - 2; above--) {
      const heading = lines[above];
      if (!heading || !HEADING.test(heading.line.trim())) break;
      cuts.add(heading);
    }
    cuts.add(own);
  }
  // Version 0.1.0 asked for the peers' flaws first, and models put the answer under a heading after them.
  const heading = lines.find(({ line }) => ANSWER_HEADING.test(line));
  const from = heading ? heading.start + heading.line.length : 0;
  const spans = lines
    .filter((own) => cuts.has(own) && own.start >= from)
    .map(({ line, start }) => {
      const breaks = /^[\r\n]*/.exec(text.slice(start + line.length, start + line.length + 8))?.[0] ?? "";
      return { start: start - from, end: start + line.length + breaks.length - from, replacement: "" };
    });
  return replaceSpans(text.slice(from), spans).trim();
}
