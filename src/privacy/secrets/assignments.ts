import type { Span } from "../spans.js";
import type { SecretMatch } from "./finding.js";
import { readLink, type SecretLink } from "./links.js";
import { classifyName, isUpperCase, type NameKind, toSnakeCase } from "./secret-names.js";
import type { Syntax } from "./syntax.js";
import {
  isJumbled,
  isLocation,
  isPlaceholder,
  isVocabulary,
  looksRandom,
  mentionsSecret,
  startsWithExpression,
} from "./values.js";
import { findBlock, readIndentedLines } from "./yaml.js";

/** A value is judged by its start, so that a long line of many names takes linear time. */
export const JUDGED_CHARS = 200;

/** A formatter may have moved the string to the next line, unless it is a key there or a docstring. */
const NEXT_LINE = String.raw`[(\\]?\r?\n\+?\s{0,80}(?!"""|["'][\w .-]{0,80}["']:)`;
const WRAPPER = String.raw`(?:SecretStr|Some|String::from|\[\]byte)\(`;
const OPENING_QUOTE = new RegExp(String.raw`(?:${NEXT_LINE}|${WRAPPER})?(?:[bruLN@]|u8)?("""|["'\x60])(?!\s|\1)`, "y");
const MAX_VALUE_CHARS = 8000;
const AFTER_QUOTED = /^(?:[,;)\]}]*(?:\s|$)|\.[a-z]{3})/;

/** The value that is given to a name such as `password` or `API_KEY`, if it is a secret. */
export function readAssignment(text: string, nameSpan: Span, syntax: Syntax): SecretMatch | undefined {
  const name = text.slice(nameSpan.start, nameSpan.end);
  const nameKind = classifyName(name);
  const link = nameKind && readLink(text, nameSpan, syntax);
  if (!link) return undefined;
  const block = link.startsLine ? findBlock(text, link.end, link.syntax) : undefined;
  const first = block?.firstLine ?? readQuoted(text, link) ?? readBare(text, link, name);
  if (!first) return undefined;

  const value = text.slice(first.start, Math.min(first.end, first.start + JUDGED_CHARS));
  // A lexer has tokens too, but not in its settings or its environment.
  const isSetting = link.bare === "literal" || (isUpperCase(name) && /\d/.test(value));
  const kind = nameKind === "hint" && isSetting && /token$/i.test(name) ? "secret" : nameKind;
  if (repeatsName(value, name) || !isSecret(value, kind) || (link.inSentence && !standsOutInProse(value)))
    return undefined;
  return {
    kind: kind === "password" ? "password" : "secret",
    spans: block ? [...readIndentedLines(text, block.start)] : [first],
  };
}

export function repeatsName(value: string, name: string): boolean {
  return toSnakeCase(name).includes(toSnakeCase(value));
}

export function isSecret(value: string, kind: NameKind): boolean {
  if (isPlaceholder(value) || isLocation(value) || isVocabulary(value)) return false;
  if (kind === "password") return value.length >= 4;
  if (kind === "secret") return value.length >= (/\d/.test(value) ? 6 : 8);
  return value.length >= 12 && looksRandom(value) && !value.includes(" ") && !mentionsSecret(value);
}

/** "The password is S3cretPw99", but not "is base64-encoded" or "is `user.pw2`". */
function standsOutInProse(value: string): boolean {
  if (!/\d/.test(value) || /\s/.test(value) || startsWithExpression(value)) return false;
  return /^[^-/]{6,}$/.test(value) || (value.length >= 12 && looksRandom(value));
}

function readQuoted(text: string, link: SecretLink): Span | undefined {
  OPENING_QUOTE.lastIndex = link.end;
  const [opening, quote] = OPENING_QUOTE.exec(text) ?? [];
  if (opening === undefined || quote === undefined) return undefined;
  const start = link.end + opening.length;
  const end = findEndOfString(text, start, quote);
  if (!text.startsWith(quote, end)) {
    // A line that was cut short, as in a hunk's header, has no closing quote.
    const isCutShort = link.bare !== "literal" && !/\s/.test(text.slice(start, end));
    return isCutShort ? { start, end } : undefined;
  }
  // Where values need no quotes, a quote may be one of the value's own characters.
  const mayBeBare = link.startsLine && link.bare !== "none" && link.syntax !== "code";
  const after = text.slice(end + quote.length, end + quote.length + 8);
  return mayBeBare && !AFTER_QUOTED.test(after) ? undefined : { start, end };
}

/** The closing quote, or else the end of the line. SQL and YAML escape a single quote by doubling it. */
function findEndOfString(text: string, start: number, quote: string): number {
  const limit = Math.min(text.length, start + MAX_VALUE_CHARS);
  let end = start;
  while (end < limit && text[end] !== "\n" && text[end] !== "\r") {
    const isEscape = text[end] === "\\" && /[^\r\n]/.test(text.charAt(end + 1));
    if (isEscape || (quote === "'" && text.startsWith("''", end))) end += 2;
    else if (text.startsWith(quote, end)) break;
    else end++;
  }
  return end;
}

function readLine(text: string, start: number, maxChars: number): string {
  return text.slice(start, start + maxChars).split(/[\r\n]/, 1)[0] ?? "";
}

function readBare(text: string, link: SecretLink, name: string): Span | undefined {
  if (link.bare === "none") return undefined;
  const line = readLine(text, link.end, JUDGED_CHARS);
  let value = cutValue(line, link);
  const isEmpty = /^(?:$|(["'])\1[,;)]*$)/.test(value);
  if (isEmpty || (link.bare !== "literal" && mayBeCode(value, line, link, name))) return undefined;
  if (value.length === JUDGED_CHARS && isSecret(value, classifyName(name) ?? "hint")) {
    value = cutValue(readLine(text, link.end, MAX_VALUE_CHARS), link);
  }
  return { start: link.end, end: link.end + value.length };
}

function cutValue(line: string, { terminator, startsLine }: SecretLink): string {
  const end = line.search(terminator);
  const value = (end === -1 ? line : line.slice(0, end)).trimEnd();
  // In a sentence or a list, punctuation after a plain word is no part of it.
  return startsLine ? value : (/^([\w+/=@-]+)[.,;:)\]}"'`]{1,3}$/.exec(value)?.[1] ?? value);
}

function mayBeCode(value: string, line: string, link: SecretLink, name: string): boolean {
  const isWord = /^[*&]?[A-Za-z_$][\w-]*\??$/.test(value);
  if (link.bare === "likely") return startsWithExpression(line) && (!isWord || mentionsSecret(value));
  if (startsWithExpression(line)) return true;
  if (link.syntax === "code") return !/^(?=.*\d)[\w+/=-]{16,}$/.test(value) || !isJumbled(value);
  if (!isWord) return /[([]/.test(value) && (classifyName(name) === "hint" || mentionsSecret(value));
  if (mentionsSecret(value)) return true;
  if (/\d/.test(value) || isJumbled(value)) return false;
  // A plain word counts only where it looks like configuration: `password=swordfish`, or a whole line of YAML.
  const isWholeLine = link.startsLine && /^(?:\s+#.*|\s*)$/.test(line.slice(value.length));
  const isConfiguration = link.operator === "=" || (isWholeLine && /^: +$/.test(link.operator));
  return !isConfiguration || !/^[a-z-]{6,}$/.test(value) || /^[A-Z][a-z]/.test(name);
}
