import type { Attempt } from "../../runs/audit.js";
import { findVerdictLines, withoutVerdictLines } from "../../table/points.js";
import { type StanceLabel, withoutStanceLines } from "../../table/stance.js";

const LAST_HEADING = /(?<=^|\n)(?:#{1,6} .*|\*\*[^*\n]+\*\*[:：]?)\r?\n\s*$/;

/** The grid of points shows them. Verdicts that were written as a table stay, or its header would be left alone. */
function withoutVerdicts(text: string, judged: Attempt["point_verdicts"]): string {
  const [first] = findVerdictLines(text, judged);
  if (!first || text[first.start] === "|") return text;
  return text.slice(0, first.start).replace(LAST_HEADING, "") + withoutVerdictLines(text.slice(first.start), judged);
}

/** An answer without the labelled lines that were read from it. A line that could not be read stays. */
export function extractProse(attempt: Attempt): string {
  const { text = "", points, position, answer, confidence, changed, ranking, point_verdicts } = attempt;
  const read: [StanceLabel, unknown][] = [
    ["POINT", points?.[0]],
    ["POSITION", position],
    ["ANSWER", answer],
    ["CONFIDENCE", confidence],
    ["CHANGED", changed],
    ["RANKING", ranking],
  ];
  const labels = read.flatMap(([label, value]) => (value === undefined ? [] : label));
  const prose = withoutStanceLines(text, labels);
  return withoutVerdicts(prose, point_verdicts).trim();
}
