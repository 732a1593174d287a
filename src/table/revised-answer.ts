import { ANY_PEER_LABEL } from "../base/peer-labels.js";
import { replaceSpans } from "../privacy/spans.js";
import { findVerdictLines } from "./points.js";
import { findOwnLines } from "./stance/lines.js";
import { findWrappedEnd } from "./stance/wrapping.js";
import { withoutStanceLines } from "./stance.js";

const FLAW = new RegExp(String.raw`^\W{0,8}FLAW\b.{0,12}${ANY_PEER_LABEL}`, "i");
const PEER_LABEL = new RegExp(ANY_PEER_LABEL);
/** A heading, a label of a word or two, a rule, or a table's head. A bold sentence may be the answer's conclusion. */
const LEAD_IN =
  /^(?:#{1,6} .*|\*\*[^\s.。*]{1,12}(?: [^\s.*]+)?\*\*|[^.。!?]{1,40}[:：]\**|[-*_]{3,}|\|[-:| ]+|\|.{0,60}\|)$/;
const ANSWER_HEADING =
  /^(?:#{1,6} |\*\*)(?:\d\. )?(?:(?:my )?(?:final|revised) answer|最终答案|修订后的?(?:答案|回答))[:：*\s]*$/i;

/** Version 0.1.0 asked for the peers' flaws first, and models put the answer under a heading after them. */
function dropLeadingCritique(text: string): string {
  const lines = findOwnLines(text);
  const heading = lines.find(({ line }) => ANSWER_HEADING.test(line));
  if (!heading) return text;
  const above = lines.filter(({ start }) => start < heading.start).map(({ line }) => line);
  const opensWithPeer = above.slice(0, 2).some((line) => PEER_LABEL.test(line.slice(0, 40)));
  const isCritique = opensWithPeer && !lines.some(({ line }) => FLAW.test(line));
  return heading.start === 0 || isCritique ? text.slice(heading.start + heading.line.length) : text;
}

/** A round 2 reply without what it says of the peers and of the `judged` points, and without its closing lines. */
export function extractRevisedAnswer(reply: string, judged?: readonly { id: string }[]): string {
  const text = dropLeadingCritique(withoutStanceLines(reply, ["POSITION", "CONFIDENCE", "CHANGED", "RANKING"]));
  const verdictStarts = new Set(findVerdictLines(text, judged).map(({ start }) => start));
  const cuts: { start: number; end: number; replacement: string }[] = [];
  let leadIns: number[] = [];
  for (const { line, start } of findOwnLines(text)) {
    if (start < (cuts.at(-1)?.end ?? 0)) continue;
    const isTableLine = line.startsWith("|");
    if (verdictStarts.has(start) || FLAW.test(line)) {
      const end = findWrappedEnd(text, start, start + line.length);
      const breaks = /^[\r\n]*/.exec(text.slice(end, end + 8))?.[0] ?? "";
      const from = leadIns.find((above) => isTableLine || !text.slice(above, start).includes("|"));
      const isAdjacent = from !== undefined && !text.slice(from, start).includes("```");
      cuts.push({ start: isAdjacent ? from : start, end: end + breaks.length, replacement: "" });
      leadIns = [];
    } else leadIns = LEAD_IN.test(line.trim()) ? [...leadIns.slice(-3), start] : [];
  }
  return replaceSpans(text, cuts)
    .trim()
    .replace(/(?<!\n)\n+[-*_]{3}$/, "");
}
