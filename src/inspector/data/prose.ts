import type { Attempt } from "../../runs/audit.js";
import { type StanceLabel, withoutStanceLines } from "../../table/stance.js";

/** An answer without the labelled lines that were read from it. A line that could not be read stays. */
export function extractProse({ text = "", position, answer, confidence, changed, ranking }: Attempt): string {
  const read: [StanceLabel, unknown][] = [
    ["POSITION", position],
    ["ANSWER", answer],
    ["CONFIDENCE", confidence],
    ["CHANGED", changed],
    ["RANKING", ranking],
  ];
  const labels = read.flatMap(([label, value]) => (value === undefined ? [] : label));
  return withoutStanceLines(text, labels).trim();
}
