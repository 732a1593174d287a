import { findSpans, type Span } from "./spans.js";

export interface FencedBlock extends Span {
  /** What follows the opening fence, usually a language. */
  info: string;
  body: string;
}

/** A fence that is never closed is left as prose, so that a stray one cannot hide the rest of an answer. */
export function fencedBlocks(text: string): FencedBlock[] {
  const blocks: FencedBlock[] = [];
  let open: { start: number; bodyStart: number; fence: string; info: string } | undefined;
  for (const match of text.matchAll(/^[ \t>]{0,24}(?:[-*] |\d{1,3}\. )?(`{3,40}|~{3,40})([^`\r\n]*)$/gm)) {
    const [line, fence = "", info = ""] = match;
    const end = match.index + line.length;
    if (!open) open = { start: match.index, bodyStart: end, fence, info: info.trim() };
    else if (fence.startsWith(open.fence) && info.trim() === "") {
      blocks.push({ start: open.start, end, info: open.info, body: text.slice(open.bodyStart, match.index) });
      open = undefined;
    }
  }
  return blocks;
}

/** The spans include their backticks. */
export function inlineCode(text: string): Span[] {
  return findSpans(text, /`[^`\n]+`/g);
}
