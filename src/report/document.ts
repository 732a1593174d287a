// What a report says, before any format is chosen. Nothing in here is markup.
import { clip, oneLine } from "../base/text.js";
import type { Status } from "../runs/audit.js";

/** A string is our own wording. A `text` span came from a user, a model or a record, and must stay text. */
export type InlineSpan =
  string | { type: "text" | "strong" | "command"; text: string } | { type: "seat"; text: string; id: string };
export type Line = InlineSpan[];

export type Block =
  | { type: "heading"; level: number; line: Line; status?: Status }
  | { type: "paragraph" | "footer"; line: Line }
  /** An item's later lines are indented under its first. */
  | { type: "list"; items: Line[][] }
  | { type: "quote"; text: string; limit?: number };

type Value = InlineSpan | Line | number | false | undefined;

/** A template tag. An inserted string becomes a `text` span, and an absent value is left out. */
export function line(wording: TemplateStringsArray, ...values: Value[]): Line {
  const convert = (value: Value): InlineSpan | Line =>
    typeof value === "object" ? value : value === 0 || value ? { type: "text", text: String(value) } : [];
  return wording.flatMap((words, index) => [words || [], convert(values[index])].flat());
}

export const strong = (text: string): InlineSpan => ({ type: "strong", text });
export const command = (text: string): InlineSpan => ({ type: "command", text });
export const mention = ({ id, label }: { id: string; label: string }): InlineSpan => ({
  type: "seat",
  id,
  text: label,
});
export const paragraph = (line: Line): Block => ({ type: "paragraph", line });

export function list(lines: Line[]): Block[] {
  return lines.length > 0 ? [{ type: "list", items: lines.map((item) => [item]) }] : [];
}

export function limitLines(lines: Line[], most: number): Line[] {
  return lines.length > most
    ? [...lines.slice(0, most), line`and ${lines.length - most} more, in the audit record`]
    : lines;
}

/** A section with no content is left out. */
export function section(title: string, blocks: Block[]): Block[] {
  return blocks.length > 0 ? [{ type: "heading", level: 2, line: [title] }, ...blocks] : [];
}

export function shorten(text: string, limit: number): string {
  return clip(oneLine(text.slice(0, limit * 4)), limit);
}

export function joinDetails(details: (string | false | undefined)[], separator: string): string {
  return details.filter(Boolean).join(separator);
}
