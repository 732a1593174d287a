import { clip, oneLine } from "../base/text.js";
import { replaceSpans, type Span } from "../privacy/spans.js";
import type { Peers, Stance } from "../runs/call.js";
import { readChoice, readShortAnswer } from "./stance/answer.js";
import { Choices, CONFLICT } from "./stance/choice.js";
import { findStanceLines, type StanceLabel, type StanceLine } from "./stance/lines.js";
import { readChange, readConfidence, readRanking } from "./stance/values.js";

export type { StanceLabel };

export interface StanceOptions {
  choices?: readonly string[];
  shortAnswer?: boolean;
  peers?: Peers;
}

const MAX_SENTENCE = 400;

/** Reads what a seat's closing lines say. A field that is missing or unclear is left out. */
export function readStance(text: string, { choices, shortAnswer, peers = [] }: StanceOptions = {}): Stance {
  const lines = findStanceLines(text);
  const findLine = (label: StanceLabel): StanceLine | undefined =>
    lines.findLast((line) => line.label === label && line.asAsked) ?? lines.findLast((line) => line.label === label);
  const readValue = (label: StanceLabel): string => clip(oneLine(findLine(label)?.value ?? ""), MAX_SENTENCE);

  const position = readValue("POSITION").replace(/^\*\*(\p{L}[^*]*[^*/])\*\*$/u, "$1");
  const answer = choices?.length
    ? readChoice(text, findLine("ANSWER"), choices)
    : shortAnswer && readShortAnswer(text, findLine("ANSWER"));
  const confidence = readConfidence(readValue("CONFIDENCE"));
  const ranking = readRanking(readValue("RANKING"), peers);
  return {
    ...(position && { position }),
    ...(typeof answer === "string" && { answer }),
    ...(confidence && { confidence }),
    ...readChange(readValue("CHANGED")),
    ...(ranking.length > 0 && { ranking }),
  };
}

/** Removes these stance lines, never prose. */
export function withoutStanceLines(text: string, labels: readonly StanceLabel[]): string {
  const cuts: (Span & { replacement: string })[] = [];
  for (const { label, start, end } of findStanceLines(text)) {
    if (!labels.includes(label)) continue;
    const last = cuts.at(-1);
    if (last?.end === start) last.end = end;
    else cuts.push({ start, end, replacement: "" });
  }
  for (const cut of cuts) {
    const startsLine = cut.start === 0 || text[cut.start - 1] === "\n";
    if (startsLine) cut.end += /^\r?\n/.exec(text.slice(cut.end, cut.end + 2))?.[0].length ?? 0;
  }
  return replaceSpans(text, cuts);
}

/** The choice, exactly as listed, that an answer gives by its text or its letter. */
export function matchChoice(answer: string, choices: readonly string[]): string | undefined {
  const reading = new Choices(choices).read(answer);
  return reading === CONFLICT ? undefined : reading;
}
