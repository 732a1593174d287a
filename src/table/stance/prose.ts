/** Tells a seat's stance from prose that opens with the same word: "Ranking: use BM25", "- Position: absolute". */
import type { StanceLabel, StanceLine } from "./lines.js";
import { oneLine } from "./tidy.js";
import { readChange, statesChange, statesConfidence } from "./values.js";

const GAP = /^[\s`*_-]*$/;
const LIST_ITEM = /^\s*(?:[-*+•]|\d+[.)])\s/;

/** A label as it was asked for, or a value that only a stance would have. */
function isCertain({ label, value, asAsked, rank }: StanceLine): boolean {
  if (asAsked) return true;
  const said = oneLine(value, 80);
  switch (label) {
    case "POSITION":
      return false;
    case "ANSWER":
      return rank > 0 || /^\(?[A-Z][.)]?$/.test(said);
    case "CONFIDENCE":
      return statesConfidence(said);
    case "CHANGED":
      return statesChange(said);
    case "RANKING":
      return /\bPeer[ _-]?[A-Z]\b/.test(said);
  }
}

/** Runs of labelled lines with no prose between them. */
function blocksOf(lines: readonly StanceLine[], text: string): StanceLine[][] {
  const blocks: StanceLine[][] = [];
  for (const line of lines) {
    const block = blocks.at(-1);
    if (block && GAP.test(text.slice(block.at(-1)?.end, line.start))) block.push(line);
    else blocks.push([line]);
  }
  return blocks;
}

/**
 * The labelled lines that state the seat's stance. A label that has no certain line may still have its last one: when
 * that stands among other stance lines, or is a position where one would be expected.
 */
export function stanceAmong(lines: readonly StanceLine[], text: string): StanceLine[] {
  const stance = new Set(lines.filter(isCertain));
  const settled = new Set([...stance].map(({ label }) => label));
  const writesLoosely = [...stance].some(({ asAsked }) => !asAsked);
  const blocks = blocksOf(lines, text);

  const admit = (label: StanceLabel, fits: (line: StanceLine, block: StanceLine[]) => boolean): void => {
    const line = settled.has(label) ? undefined : lines.findLast((candidate) => candidate.label === label);
    if (line && fits(line, blocks.find((block) => block.includes(line)) ?? [])) stance.add(line);
  };
  const hasStance = (block: StanceLine[]): boolean => block.some((line) => stance.has(line));
  const closes = (block: StanceLine[]): boolean => GAP.test(text.slice(block.at(-1)?.end));
  // The other lines follow the position, so what comes before the first stance line is the end of the prose.
  const followsStance = (line: StanceLine, block: StanceLine[]): boolean =>
    hasStance(block.slice(0, block.indexOf(line)));

  admit("POSITION", ({ rank, start, end }, block) => {
    const isExpected = (writesLoosely || closes(block)) && !LIST_ITEM.test(text.slice(start, end));
    return rank > 0 || isExpected || hasStance(block);
  });
  admit("ANSWER", followsStance);
  admit("CONFIDENCE", (line, block) => {
    const endsInLevel = statesConfidence(oneLine(line.value, 80).split(" ").at(-1) ?? "");
    return followsStance(line, block) || (endsInLevel && (closes(block) || hasStance(block)));
  });
  admit("CHANGED", (line, block) => followsStance(line, block) && "changed" in readChange(oneLine(line.value, 80)));
  admit("RANKING", (line, block) => followsStance(line, block) && /\b[A-Z]\b/.test(line.value));
  return lines.filter((line) => stance.has(line));
}
