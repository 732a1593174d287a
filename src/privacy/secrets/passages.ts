/** Diffs and string literals wrap other text. Unwrapping it first means that no rule has to know about either. */
import { findSpans, type Span, spanAt } from "../spans.js";
import type { SecretMatch } from "./finding.js";
import { detectSyntax, type Syntax } from "./syntax.js";

/** Text that was put together from pieces of another text. */
export class Passage {
  text = "";
  private readonly pieces: (Span & { source: number })[] = [];

  constructor(readonly syntax: Syntax) {}

  append(piece: string, source: number): void {
    this.pieces.push({ start: this.text.length, end: this.text.length + piece.length, source });
    this.text += piece;
  }

  /** Moves a finding to where it stands in the other text. */
  locate({ kind, spans }: SecretMatch): SecretMatch {
    const locate = (position: number): number => {
      const piece = spanAt(this.pieces, position);
      return piece ? piece.source + position - piece.start : position;
    };
    return { kind, spans: spans.map(({ start, end }) => ({ start: locate(start), end: locate(end) })) };
  }
}

/** A diff that a model quotes may be indented, and may have any of these headers without the others. */
const DIFF_HEADER = /^([ \t>]{0,40})(?:\+\+\+ (?="?([^\t\r"]+))|@@(?:[^@\n]{0,80}@@)? ?|```(?:diff|patch))/;
const HUNK_LINE = /^[ \t>]*[-+\\\r]?$/;
const MAY_HOLD_DIFF = /^[ \t>]{0,40}(?:\+\+\+ |@@|```(?:diff|patch))/m;

/**
 * Gives the old and the new lines of each hunk, in their file's syntax, and then all other lines. Line counts in hunk
 * headers are ignored, since they are often wrong in a quotation. Undefined if the text holds no diff.
 */
export function splitDiffs(text: string): Passage[] | undefined {
  if (!MAY_HOLD_DIFF.test(text)) return undefined;
  const outside = new Passage("text");
  const passages: Passage[] = [];
  let hunk: { indent: number; old: Passage; new: Passage } | undefined;
  let oldPath = "";
  let position = 0;
  for (const line of text.split("\n")) {
    const header = DIFF_HEADER.exec(line);
    const copy = (passage: Passage, from: number): void => passage.append(`${line.slice(from)}\n`, position + from);
    if (header) {
      const [{ length }, indent = "", newPath] = header;
      const path = newPath === "/dev/null" ? oldPath : newPath;
      const syntax = path === undefined ? (hunk?.new.syntax ?? "text") : detectSyntax(path);
      hunk = { indent: indent.length, old: new Passage(syntax), new: new Passage(syntax) };
      passages.push(hunk.old, hunk.new);
      // After a hunk's header, git repeats an earlier line of the file.
      copy(hunk.old, length);
      copy(hunk.new, length);
    } else if (hunk && HUNK_LINE.test(line.slice(0, hunk.indent + 1))) {
      const mark = line.charAt(hunk.indent);
      if (mark !== "+") copy(hunk.old, hunk.indent + 1);
      if (mark !== "-") copy(hunk.new, hunk.indent + 1);
    } else {
      hunk = undefined;
      copy(outside, 0);
    }
    oldPath = /--- "?([^\t\r"]+)/.exec(line)?.[1] ?? "";
    position += line.length + 1;
  }
  return [...passages, outside];
}

/** A quote next to a letter is an apostrophe, or else the other end of a string. */
const STRING = new RegExp(
  ['"', "'", "`"]
    .map((quote) => String.raw`(?<!\\|\w\w|[^\Wbfru])${quote}[^${quote}\\\n]*(?:\\.[^${quote}\\\n]*)*${quote}(?!\w)`)
    .join("|"),
  "g",
);
const ESCAPE = /\\(?:u([\da-fA-F]{4})|(.))/g;
const ESCAPED: Record<string, string> = { n: "\n", r: "\r", t: "\t" };

/** The insides of the string literals that open and close on one line. */
export function findStrings(text: string): Span[] {
  return findSpans(text, STRING).map(({ start, end }) => ({ start: start + 1, end: end - 1 }));
}

export function decodeString(text: string, { start, end }: Span): Passage {
  const passage = new Passage("text");
  const inside = text.slice(start, end);
  let copied = 0;
  for (const { 0: written, 1: code, 2: letter = "", index } of inside.matchAll(ESCAPE)) {
    const character = code ? String.fromCharCode(Number.parseInt(code, 16)) : (ESCAPED[letter] ?? letter);
    passage.append(inside.slice(copied, index) + character, start + copied);
    copied = index + written.length;
  }
  passage.append(`${inside.slice(copied)}\n`, start + copied);
  return passage;
}
