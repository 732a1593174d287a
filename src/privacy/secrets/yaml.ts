import type { Span } from "../spans.js";
import type { SecretMatch } from "./finding.js";
import type { Syntax } from "./syntax.js";
import { isPlaceholder, looksRandom } from "./values.js";

const INDENTED_LINE = /(\+? +)([^\r\n]*)(?:\r?\n|$)|\r?\n/y;
const MAX_KEY_LINE = 240;

/** The lines from a position on that are indented further than the line before it. */
export function* readIndentedLines(text: string, position: number): Generator<Span> {
  const lead = text.slice(Math.max(0, position - MAX_KEY_LINE), position - 1);
  const keyIndent = lead.slice(lead.lastIndexOf("\n") + 1).search(/[^-+ ]/);
  for (let start = position; ; ) {
    INDENTED_LINE.lastIndex = start;
    const [line, indent = "", content] = INDENTED_LINE.exec(text) ?? [];
    if (line === undefined || (content && indent.length <= keyIndent)) return;
    if (content) yield { start: start + indent.length, end: start + indent.length + content.length };
    start += line.length;
  }
}

const BLOCK_START = /([|>][-+]?)? *\r?\n/y;

/** A value that starts below its key: a block after `|` or `>`, or one that a formatter moved there. */
export function findBlock(
  text: string,
  position: number,
  syntax: Syntax,
): { start: number; firstLine: Span } | undefined {
  BLOCK_START.lastIndex = position;
  const [opening, indicator] = BLOCK_START.exec(text) ?? [];
  if (opening === undefined || syntax === "code") return undefined;
  const start = position + opening.length;
  const [firstLine] = readIndentedLines(text, start);
  if (!firstLine) return undefined;
  const loneWord = syntax === "yaml" ? /^[^\s"'#]\S*[^\s:]$/ : /^(?=.*\d)[\w+/=-]{16,}$/;
  return indicator || loneWord.test(text.slice(firstLine.start, firstLine.end)) ? { start, firstLine } : undefined;
}

/** Where the `data` of a Kubernetes resource starts, in YAML or JSON. */
const DATA = /(?:^[-+ ]{0,120}|[{,])"?(data|stringData)"?: *(?:\{? *\r?\n|(\{[^{}\n]{1,8000})\})/gm;
const KIND = /\bkind"?: *["']?(\w+)/g;
const DOCUMENT_END = /^(?:---|```)/gm;
const ENTRY = /^(["']?[\w.-]+["']?: *["']?)(.*?)(?:["'],?)?(?: #.*)?$/;
const INLINE_ENTRY = /(?<=[\w"']: *["']?)[^\s"',][^"',]*/g;

function splitDocuments(text: string): Span[] {
  const starts = [0, ...Array.from(text.matchAll(DOCUMENT_END), ({ index }) => index)];
  return starts.map((start, nth) => ({ start, end: starts[nth + 1] ?? text.length }));
}

function readEntryValues(text: string, position: number): Span[] {
  let blockIndent = Number.POSITIVE_INFINITY;
  return [...readIndentedLines(text, position)].flatMap((line) => {
    const indent = line.start - text.lastIndexOf("\n", line.start);
    if (indent > blockIndent) return line;
    const [, key, value = ""] = ENTRY.exec(text.slice(line.start, line.end)) ?? [];
    if (key === undefined) return [];
    blockIndent = indent;
    const start = line.start + key.length;
    return /^(?:[|>][-+]?|[[{])?$/.test(value) ? [] : { start, end: start + value.length };
  });
}

/** The values of a Kubernetes Secret, whatever their names. A hunk may not show the `kind`, so there Base64 counts. */
export function* findSecretData(text: string): Generator<SecretMatch> {
  if (!/[dD]ata"?:/.test(text)) return;
  for (const { start: offset, end } of splitDocuments(text)) {
    const document = text.slice(offset, end);
    const kinds = Array.from(document.matchAll(KIND), (match) => match[1]);
    const isSecret = kinds.includes("Secret");
    if (!isSecret && kinds.length > 0) continue;
    let readUpTo = 0;
    for (const { 0: written, 1: field, 2: inline, index } of document.matchAll(DATA)) {
      if (index < readUpTo) continue;
      const after = index + written.length;
      const values = inline ? readInlineValues(inline, after - inline.length - 1) : readEntryValues(document, after);
      readUpTo = values.at(-1)?.end ?? after;
      for (const { start, end } of values) {
        const value = document.slice(start, end);
        const counts = isSecret || (!inline && (field === "stringData" || isEncodedText(value)));
        if (counts && !isPlaceholder(value))
          yield { kind: "secret", spans: [{ start: offset + start, end: offset + end }] };
      }
    }
  }
}

function readInlineValues(inline: string, offset: number): Span[] {
  return Array.from(inline.matchAll(INLINE_ENTRY), ({ 0: value, index }) => ({
    start: offset + index,
    end: offset + index + value.length,
  }));
}

function isEncodedText(value: string): boolean {
  const isBase64 = value.length >= 8 && value.length % 4 === 0 && /^[A-Za-z\d+/]+={0,2}$/.test(value);
  return isBase64 && (/^[ -~\n]+$/.test(atob(value)) || (value.endsWith("=") && looksRandom(value)));
}

/** kubectl prints `data` above `kind`, so whether the data is secret is unknown until the document goes on. */
export function findUndecidedData(text: string): number | undefined {
  const { start } = splitDocuments(text).at(-1) ?? { start: 0 };
  const document = text.slice(start);
  const index = document.search(DATA);
  return index === -1 || document.slice(index).search(KIND) !== -1 ? undefined : start + index;
}
