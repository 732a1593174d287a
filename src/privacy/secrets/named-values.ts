import { type Span, spanAt } from "../spans.js";
import { readAssignment } from "./assignments.js";
import type { SecretMatch } from "./finding.js";
import { decodeString, findStrings, type Passage, splitDiffs } from "./passages.js";
import { findPrivateKeys } from "./private-keys.js";
import { KEYWORD } from "./secret-names.js";
import type { Syntax } from "./syntax.js";
import { findSecretData } from "./yaml.js";

/** Enough for a command in a diff in JSON in JSON. The limit keeps the time linear. */
const MAX_DEPTH = 5;
const MAX_NAME_PART = 60;
const NAME_END = /[\w-]{0,60}/y;

/** The secrets that only the text around them gives away. */
export function* findNamedValues(text: string, syntax: Syntax, depth = 0): Generator<SecretMatch> {
  const hunks = syntax === "text" && depth < MAX_DEPTH ? splitDiffs(text) : undefined;
  if (!hunks) return yield* findInLines(text, syntax, depth);
  for (const hunk of hunks) {
    const findings = [...findPrivateKeys(hunk.text), ...findInLines(hunk.text, hunk.syntax, depth)];
    for (const finding of findings) yield hunk.locate(finding);
  }
}

function* findInString(string: Passage, depth: number): Generator<SecretMatch> {
  for (const finding of findNamedValues(string.text, string.syntax, depth + 1)) yield string.locate(finding);
}

function* findInLines(text: string, syntax: Syntax, depth: number): Generator<SecretMatch> {
  yield* findSecretData(text);
  let strings: Span[] | undefined;
  let lastString: Span | undefined;
  let readUpTo = 0;
  for (const { 0: keyword, index } of text.matchAll(KEYWORD)) {
    if (index < readUpTo) continue;
    const name = readName(text, index, index + keyword.length);
    readUpTo = name.end;
    strings ??= findStrings(text);
    const string = spanAt(strings, index);
    // A name at the end of a string has its value outside, as in JSON. Any other has it inside.
    if (string && name.end < string.end) {
      if (string !== lastString && depth < MAX_DEPTH) yield* findInString(decodeString(text, string), depth);
      lastString = string;
      continue;
    }
    const finding = readAssignment(text, name, syntax);
    if (finding) yield finding;
    readUpTo = finding?.spans.at(-1)?.end ?? readUpTo;
  }
}

function readName(text: string, keywordStart: number, keywordEnd: number): Span {
  let start = keywordStart;
  while (keywordStart - start < MAX_NAME_PART && /[\w.-]/.test(text.charAt(start - 1))) start--;
  // One dash is a diff's mark, and two start a command's option.
  if (text[start] === "-" && text[start + 1] !== "-") start++;
  NAME_END.lastIndex = keywordEnd;
  return { start, end: keywordEnd + (NAME_END.exec(text)?.[0].length ?? 0) };
}
