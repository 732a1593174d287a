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

interface AnswerBlock {
  text: string;
  words: Set<string>;
}

function isSimilar(a: AnswerBlock, b: AnswerBlock): boolean {
  const shared = [...a.words].filter((word) => b.words.has(word)).length;
  return shared > (MIN_KEPT * (a.words.size + b.words.size)) / 2;
}

/** A paragraph that shares most of its words with one that it replaces was edited. */
function pairSimilar(before: string[], after: string[]): BlockChange[] {
  const index = (text: string): AnswerBlock => ({ text, words: new Set(splitWords(text).map((word) => word.trim())) });
  const runs = diffArrays(before.map(index), after.map(index), { comparator: isSimilar, timeout: TIME_LIMIT_MS });
  if (!runs)
    return [
      { type: "removed", blocks: before },
      { type: "added", blocks: after },
    ];
  let position = 0;
  return runs.flatMap(({ added, removed, value }): BlockChange[] => {
    const blocks = value.map(({ text }) => text);
    const olds = added ? [] : before.slice(position, position + blocks.length);
    position += olds.length;
    if (added || removed) return [{ type: added ? "added" : "removed", blocks }];
    return blocks.map((text, at) => ({ type: "edited", before: olds[at] ?? "", after: text }));
  });
}

function measureKept(change: BlockChange): number {
  if (change.type === "edited") return change.after.length;
  return change.type === "kept" ? change.blocks.join("").length : 0;
}

/** How the paragraphs of one answer became the other's, or undefined when it was rewritten rather than edited. */
export function diffBlocks(before: string[], after: string[]): BlockChange[] | undefined {
  // Equal paragraphs are matched first, or a run of similar ones could be paired one place off.
  const runs = diffArrays(before, after, { timeout: TIME_LIMIT_MS });
  const changes = runs?.flatMap(({ added, removed, value }, at): BlockChange[] => {
    const [previous, next] = [runs[at - 1], runs[at + 1]];
    if (added) return pairSimilar(previous?.removed ? previous.value : [], value);
    if (removed && next?.added) return [];
    return [{ type: removed ? "removed" : "kept", blocks: value }];
  });
  const kept = changes?.reduce((sum, change) => sum + measureKept(change), 0) ?? 0;
  return kept >= MIN_KEPT * Math.min(before.join("").length, after.join("").length) ? changes : undefined;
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
