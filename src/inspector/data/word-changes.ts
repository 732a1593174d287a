import { type Change, diffArrays } from "diff";

const TIME_LIMIT_MS = 300;
/** Below this share of kept text, what two answers have in common is mostly chance. */
const MIN_KEPT = 0.5;

/** Knows where words end in scripts without spaces. */
const segmenter = new Intl.Segmenter(undefined, { granularity: "word" });

/** Each with the spaces after it, so that spaces alone never count as kept. */
function splitWords(text: string): string[] {
  const words: string[] = [];
  for (const { segment } of segmenter.segment(text))
    words.push(/^ +$/.test(segment) ? (words.pop() ?? "") + segment : segment);
  return words;
}

/** The edits that turn one answer into the other, or undefined when it was rewritten rather than edited. */
export function diffAnswers(before: string, after: string): Change[] | undefined {
  const changes = diffArrays(splitWords(before), splitWords(after), { timeout: TIME_LIMIT_MS })?.map((change) => ({
    ...change,
    value: change.value.join(""),
  }));
  const kept = changes?.reduce((sum, { added, removed, value }) => sum + (added || removed ? 0 : value.length), 0) ?? 0;
  return kept >= MIN_KEPT * Math.min(before.length, after.length) ? changes : undefined;
}
