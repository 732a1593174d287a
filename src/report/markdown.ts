import { clip, printable, printableLine } from "../base/text.js";
import type { Status } from "../runs/audit.js";
import type { Block, InlineSpan, Line } from "./document.js";

/** What a terminal does differently from plain Markdown. */
export interface Style {
  /** `lead` is a list's marker or indent. */
  line(line: Line, lead: string): string;
  heading(line: Line, status: Status | undefined): string;
  quote(quoted: string): string;
}

/** Even inside a list's item, these would open a heading, a quotation or a code block. */
const BLOCK_MARKER = /^ *(#{1,6} |>|```|~~~)/;

export function renderSpan(span: InlineSpan, embolden = (text: string): string => `**${text}**`): string {
  if (typeof span === "string") return span;
  const text = printableLine(span.text);
  return span.type === "strong" || span.type === "seat" ? embolden(text) : text;
}

/** Every line is quoted, so that an answer cannot pose as a part of the report or as another seat. */
export function quoteText(text: string): string {
  return printable(text).replace(/^/gm, "> ").replace(/^> $/gm, ">");
}

const renderLine = (line: Line): string => line.map((span) => renderSpan(span)).join("");

const MARKDOWN: Style = {
  line: (line, lead) => lead + renderLine(line).replace(BLOCK_MARKER, "\\$1"),
  heading: renderLine,
  quote: (quoted) => quoted,
};

function renderBlock(block: Block, style: Style): string {
  switch (block.type) {
    case "heading":
      return style.heading([`${"#".repeat(block.level)} `, ...block.line], block.status);
    case "paragraph":
      return style.line(block.line, "");
    case "footer":
      return `---\n${style.line(block.line, "")}`;
    case "list":
      return block.items.flatMap((item) => item.map((line, index) => style.line(line, index ? "  " : "- "))).join("\n");
    case "quote":
      return style.quote(clip(quoteText(block.text), block.limit ?? Number.POSITIVE_INFINITY));
  }
}

export function renderMarkdown(blocks: Block[], style = MARKDOWN): string {
  return `${blocks.map((block) => renderBlock(block, style)).join("\n\n")}\n`;
}
