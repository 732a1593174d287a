import { ANY_PEER_LABEL } from "../../base/peer-labels.js";
import { clip } from "../../base/text.js";
import { fencedBlocks } from "../../privacy/markdown-code.js";
import { spanAt } from "../../privacy/spans.js";
import { answerKey } from "../../runs/tally.js";
import { type ChoiceReading, Choices, CONFLICT } from "./choice.js";
import type { StanceLine } from "./lines.js";
import { readBoxed, tidyAnswer } from "./tidy.js";

/** A text that states its answer more often than this is judged by its last statements. */
const MAX_STATEMENTS = 40;
const MAX_SHORT_ANSWER = 300;

const STATEMENT =
  /\b(?:answer|(?:correct|best|my|final) (?:choice|option))[*_]{0,2}(?::| (?:is|would be|remains)\b:?)(?:[*_]{2}(?=\s))?|\bI(?: would|['’]d)? (?:choose|pick|go with|vote for)\b|答案[是为為：:]+|我选择?|(?=\\boxed\s?\{)/gi;
const NOT_OWN = new RegExp(
  String.raw`\b${ANY_PEER_LABEL}\b(?!.*\b(?:I|my|but)\b)|\b(?:if|whether|their|its|previous|original|first|wrong)(?: \w+){0,2} ?$|^\s*>`,
  "i",
);
const CONDITION = /^[^.。]*\b(?:but|only|unless|until|if|once)\b/i;
const ABSTENTION =
  /^(?:n\/a|unknown|unsure|abstain|i (?:don['’]t|do not) know|cannot (?:be )?determined?|<.*>|[-—–?]|不知道|无法确定|弃权)$/i;

/** What follows each "the answer is" in the author's own prose. */
function findStatements(text: string): string[] {
  const code = fencedBlocks(text);
  return [...text.matchAll(STATEMENT)].slice(-MAX_STATEMENTS).flatMap(({ 0: written, index }) => {
    const before = text.slice(Math.max(0, index - 200), index).split(/\n|[.!?] |。/);
    if (spanAt(code, index) || NOT_OWN.test(before.at(-1) ?? "")) return [];
    const after = text.slice(index + written.length, index + written.length + 600).trimStart();
    return (after.startsWith("\\boxed") ? readBoxed(after) : after.split("\n", 1)[0]) ?? [];
  });
}

/** The one answer that all the statements give. A statement with a condition gives none. */
function readProse(statements: string[], read: (phrase: string) => ChoiceReading): ChoiceReading {
  const readings = statements.flatMap((phrase) => (CONDITION.test(phrase) ? [] : (read(phrase) ?? [])));
  const keys = new Set(readings.map((reading) => (reading === CONFLICT ? reading : answerKey(reading))));
  return keys.size > 1 ? CONFLICT : readings.at(-1);
}

/** The line that was asked for decides, even when it gives no answer. A loosely labelled one is the best of the prose. */
export function readChoice(text: string, line: StanceLine | undefined, options: readonly string[]): ChoiceReading {
  const choices = new Choices(options);
  // Among "C", "Go" and "Rust", a bare "C" is Rust, since the seat was asked for a letter.
  const read = (phrase: string): ChoiceReading =>
    (/^[A-Z]$/.test(tidyAnswer(phrase)) ? choices.readLetter(phrase) : undefined) ?? choices.readLeading(phrase);
  if (line?.asAsked) return read(line.value) ?? readProse(findStatements(line.value), read) ?? choices.read(line.value);
  const isOneLine = /^.{1,300}$/.test(text.trim());
  return (
    readProse(line ? [line.value] : [], read) ??
    readProse(findStatements(text), read) ??
    readProse(isOneLine ? [text] : [], read)
  );
}

function readShort(value: string): string | undefined {
  const answer = clip(tidyAnswer(value), MAX_SHORT_ANSWER);
  return answer === "" || ABSTENTION.test(answer) ? undefined : answer;
}

/** In prose only a few words pass for an answer: "the answer is hard to give without more facts" is none. */
function readShortStatement(phrase: string): string | undefined {
  const answer = readShort(phrase.split(/[.!] |。|,? (?:because|since|which) /, 1)[0] ?? "");
  return answer && !/^not\b|[a-z]+ [a-z]+ [a-z]+ [a-z]/i.test(answer) ? answer : undefined;
}

export function readShortAnswer(text: string, line: StanceLine | undefined): ChoiceReading {
  if (line) return readShort(line.value);
  const isOneWord = /^\S{1,40}$/.test(text.trim());
  return readProse(findStatements(text), readShortStatement) ?? (isOneWord ? readShort(text) : undefined);
}
