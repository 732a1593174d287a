import { fencedBlocks } from "../../privacy/markdown-code.js";
import { lazyRegExp } from "../../privacy/patterns.js";
import { spanAt } from "../../privacy/spans.js";
import { answerKey } from "../../runs/tally.js";
import { Choices, CONFLICT, type Reading } from "./choice.js";
import type { StanceLine } from "./lines.js";
import { boxedIn, oneLine, tidyAnswer } from "./tidy.js";

/** A text that states its answer more often than this is judged by its last statements. */
const MAX_STATEMENTS = 40;
const MAX_SHORT_ANSWER = 300;

const claim = lazyRegExp(
  [
    String.raw`\b(?:answer|(?:correct|best|right|closest|my|final) (?:choice|option))(?: to (?:this|the) question| here)?[*_]{0,2} (?:is|would be|must be|should be|remains)(?: therefore| thus| still)?\b[*_]{0,2}:?`,
    String.raw`\bI(?: would|['’]d| will|['’]ll)? (?:choose|pick|select|go with|vote for)\b`,
    "(?<=[.!] [*_]{0,2}(?:final )?)answer[*_]{0,2}:",
    "(?:答案|正确选项)(?:应该|应)?[是为為][:：]?|(?:我|故|应|所以|因此)选择?|答えは|正解は|정답은",
    "réponse est|antwort (?:ist|lautet)|respuesta(?: correcta)? es|resposta(?: correta)? é",
    String.raw`(?=\\boxed\s?\{)`,
  ].join("|"),
  "gi",
);
const NOT_A_CLAIM =
  /\bPeer [A-Z]\b(?!.*\b(?:I|my|but)\b)|\b(?:if|whether|suppose|unless|their|its|previous|original|earlier|wrong|incorrect)(?: \w+){0,2} ?$|^\s*>/i;
const LETTERED_LIST = /^\(?a[.)] .*\n+\(?b[.)] /i;
const ABSTENTION =
  /^(?:n\/a|unknown|unsure|abstain|i (?:don['’]t|do not) know|cannot (?:be )?determined?|<.*>|[-—–?]|不知道|无法确定|弃权)$/i;

/** The one answer that all the readings give. */
function agreed(readings: Reading[]): Reading {
  const given = readings.filter((reading) => reading !== undefined);
  const keys = new Set(given.map((reading) => (reading === CONFLICT ? reading : answerKey(reading))));
  return keys.size > 1 ? CONFLICT : given.at(-1);
}

/** What follows each "the answer is" in the author's own prose. Those called final stand for all. */
function claimsIn(text: string): string[] {
  const code = fencedBlocks(text);
  const claims = [...text.matchAll(claim())].slice(-MAX_STATEMENTS).flatMap(({ 0: written, index }) => {
    const before =
      text
        .slice(Math.max(0, index - 200), index)
        .split(/\n|[.!?] |。/)
        .at(-1) ?? "";
    const after = text.slice(index + written.length, index + written.length + 600).trimStart();
    if (spanAt(code, index) || NOT_A_CLAIM.test(before) || LETTERED_LIST.test(after)) return [];
    const phrase = /^(?:(?:\\[[(]|\$\$?)\s*)?\\boxed/.test(after) ? boxedIn(after) : after.split("\n", 1)[0];
    return [{ phrase: phrase ?? "", final: /final|最终/i.test(before.slice(-8) + written) }];
  });
  const finals = claims.filter(({ final }) => final);
  return (finals.length > 0 ? finals : claims).map(({ phrase }) => phrase);
}

/** A labelled line decides, even when it gives no answer; a mere heading leaves that to the prose. */
function decide(lines: StanceLine[], read: (value: string) => Reading, fromProse: () => Reading): string | undefined {
  const readings = lines.slice(-MAX_STATEMENTS).map(({ value }) => read(value));
  const binding = lines.some(({ rank }) => rank === 1);
  const reading = binding ? readings.at(-1) && agreed(readings) : (agreed(readings) ?? fromProse());
  return reading === CONFLICT ? undefined : reading;
}

export function readChoice(text: string, lines: StanceLine[], options: readonly string[]): string | undefined {
  const choices = new Choices(options, "letter");
  return decide(
    lines,
    (value) => choices.read(value),
    () => choiceInProse(text, choices),
  );
}

function choiceInProse(text: string, choices: Choices): Reading {
  const claims = claimsIn(text).map((phrase) => choices.leading(phrase));
  // "(B) or (C)" is a step of the reasoning when a plain claim follows it.
  const claimed = agreed(claims.filter((reading, nth) => reading !== CONFLICT || nth === claims.length - 1));
  if (claimed !== undefined) return claimed;
  // A choice that stands alone, or closes the reply after a colon, needs no claim.
  const [last = "", leadIn] = text.slice(-2000).trim().split(/\s*\n/).reverse();
  const standsAlone = leadIn === undefined || (/(?:\bis|[是为])[:：]$/.test(leadIn) && !NOT_A_CLAIM.test(leadIn));
  return standsAlone && last.length < MAX_SHORT_ANSWER ? choices.leading(last) : undefined;
}

function shortAnswerIn(value: string): string | undefined {
  const answer = oneLine(tidyAnswer(value), MAX_SHORT_ANSWER);
  return answer === "" || ABSTENTION.test(answer) ? undefined : answer;
}

/** In prose only a few words pass for an answer: "the answer is hard to give without more facts" is none. */
function shortClaimIn(phrase: string): string | undefined {
  const answer = shortAnswerIn(phrase.split(/[.!] |。|,? (?:because|since|which) /, 1)[0] ?? "");
  return answer && !/^not\b|[a-z]+ [a-z]+ [a-z]+ [a-z]/i.test(answer) ? answer : undefined;
}

export function readShortAnswer(text: string, lines: StanceLine[]): string | undefined {
  const isBare = /^\S{1,40}$/.test(text.trim()) && lines.length === 0;
  return decide(
    lines,
    shortAnswerIn,
    () => agreed(claimsIn(text).map(shortClaimIn)) ?? (isBare ? shortAnswerIn(text) : undefined),
  );
}
