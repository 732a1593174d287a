import { diffArrays } from "diff";

const TIME_LIMIT_MS = 300;
/** Below this share of kept text, what two texts have in common is mostly chance. */
const MIN_KEPT = 0.5;

export type BlockChange =
  { type: "kept" | "added" | "removed"; blocks: string[] } | { type: "edited"; before: string; after: string };

export interface WordChange {
  type: "kept" | "added" | "removed";
  text: string;
}

/** Knows where words end in scripts without spaces. */
const segmenter = new Intl.Segmenter(undefined, { granularity: "word" });

/** Each with the spaces after it, so that spaces alone never count as kept. */
function splitWords(text: string): string[] {
  const words: string[] = [];
  for (const { segment } of segmenter.segment(text))
    words.push(/^ +$/.test(segment) ? (words.pop() ?? "") + segment : segment);
  return words;
}

interface Block {
  text: string;
  words: Set<string>;
}

function isSimilar(a: Block, b: Block): boolean {
  const shared = [...a.words].filter((word) => b.words.has(word)).length;
  return a.text === b.text || shared > (MIN_KEPT * (a.words.size + b.words.size)) / 2;
}

/** How the paragraphs of one answer became the other's, or undefined when it was rewritten rather than edited. */
export function diffBlocks(before: string[], after: string[]): BlockChange[] | undefined {
  const index = (text: string): Block => ({ text, words: new Set(splitWords(text).map((word) => word.trim())) });
  const runs = diffArrays(before.map(index), after.map(index), { comparator: isSimilar, timeout: TIME_LIMIT_MS });
  const changes: BlockChange[] = [];
  let position = 0;
  let kept = 0;
  for (const { added, removed, value } of runs ?? []) {
    for (const { text } of value) {
      const old = added ? "" : (before[position++] ?? "");
      const type = added ? "added" : removed ? "removed" : old === text ? "kept" : "edited";
      const last = changes.at(-1);
      if (type === "edited") changes.push({ type, before: old, after: text });
      else if (last?.type === type) last.blocks.push(text);
      else changes.push({ type, blocks: [text] });
      if (!added && !removed) kept += text.length;
    }
  }
  return runs && kept >= MIN_KEPT * Math.min(before.join("").length, after.join("").length) ? changes : undefined;
}

/** Compares two texts that markup has cut into pieces, and gives the changes within each piece of the second. */
export function diffPieces(before: string[], after: string[]): WordChange[][] | undefined {
  const toWords = (pieces: string[]) =>
    pieces.flatMap((text, piece) => splitWords(text).map((word) => ({ word, piece })));
  const runs = diffArrays(toWords(before), toWords(after), {
    comparator: (a, b) => a.word === b.word,
    timeout: TIME_LIMIT_MS,
  });
  if (!runs) return undefined;
  const pieces = after.map((): WordChange[] => []);
  let current = 0;
  for (const [index, { added, removed, value }] of runs.entries()) {
    const type = added ? "added" : removed ? "removed" : "kept";
    const replacement = runs[index + 1]?.added ? runs[index + 1]?.value[0] : undefined;
    for (const { word, piece } of value) {
      // Removed words stand before the words that replaced them, or else after those that they followed.
      current = removed ? (replacement?.piece ?? current) : piece;
      const last = pieces[current]?.at(-1);
      if (last?.type === type) last.text += word;
      else pieces[current]?.push({ type, text: word });
    }
  }
  return pieces;
}
