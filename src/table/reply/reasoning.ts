import { fencedBlocks, inlineCode } from "../../privacy/markdown-code.js";
import { replaceSpans, type Span, spanAt } from "../../privacy/spans.js";

const XML_NAME = "(?:\\w+:)?(?:think|thinking|thought|reasoning)";

/** How models mark their reasoning when the server does not take it out: an opening tag, and a closing one. */
const MARKERS = [
  [`<${XML_NAME}>`, `</${XML_NAME}>`],
  ["◁think▷", "◁/think▷"],
  [String.raw`\[THINK\]`, String.raw`\[/THINK\]`],
  [String.raw`<\|begin_of_thought\|>`, String.raw`<\|end_of_thought\|>`],
  [String.raw`<\|channel\|>analysis<\|message\|>`, String.raw`<\|channel\|>final<\|message\|>`],
];
const TAG = new RegExp(
  `(${MARKERS.map(([open]) => open).join("|")})|${MARKERS.map(([, close]) => close).join("|")}`,
  "gi",
);

interface Tag extends Span {
  opens: boolean;
  fenced: boolean;
}

function findTags(text: string): Tag[] {
  const matches = /[<◁[]/.test(text) ? [...text.matchAll(TAG)] : [];
  if (matches.length === 0) return [];
  const [quoted, fences] = [inlineCode(text), fencedBlocks(text)];
  return matches
    .filter(({ index }) => !spanAt(quoted, index))
    .map(({ 0: tag, 1: opening, index }) => ({
      start: index,
      end: index + tag.length,
      opens: opening !== undefined,
      fenced: spanAt(fences, index) !== undefined,
    }));
}

/** A tag in the middle of a sentence is being talked about. */
function findReasoning(text: string): Span[] {
  const tags = findTags(text);
  const spans: Span[] = [];
  let open: Tag | undefined;
  for (const [nth, tag] of tags.filter(({ fenced }) => !fenced).entries()) {
    const before = text.slice(Math.max(0, tag.start - 1), tag.start);
    if (tag.opens) {
      if (/^\n?$/.test(before) || tag.start === spans.at(-1)?.end) open ??= tag;
    } else if (open) {
      spans.push({ start: open.start, end: tag.end });
      open = undefined;
    } else if (nth === 0 && !/[ "'“(]/.test(before)) {
      // Some chat templates put the opening tag in the prompt, so the reply has only the closing one.
      spans.push({ start: 0, end: tag.end });
    }
  }
  if (!open) return spans;
  const { start, end } = open;
  // A fence that the reasoning left open makes its closing tag look quoted.
  const closing = tags.find((tag) => !tag.opens && tag.start > start);
  const startsReasoning = closing || start === 0 || /^\r?\n/.test(text.slice(end, end + 2));
  return startsReasoning ? [...spans, { start, end: closing?.end ?? text.length }] : spans;
}

/** Separates a reply's answer from its reasoning. Reasoning that is never closed runs to the end. */
export function splitReasoning(reply: string): { answer: string; reasoning: string[] } {
  const text = reply.trim();
  const spans = findReasoning(text);
  const cuts = spans.map((span) => ({ ...span, replacement: "" }));
  return { answer: replaceSpans(text, cuts).trim(), reasoning: spans.map(({ start, end }) => text.slice(start, end)) };
}
