import { fencedBlocks } from "../privacy/markdown-code.js";
import { replaceSpans, type Span } from "../privacy/spans.js";
import type { Peers, Stance } from "../runs/call.js";
import { readChoice, readShortAnswer } from "./stance/answer.js";
import { Choices, CONFLICT } from "./stance/choice.js";
import { isFencedStance, labelledLines, type StanceLabel, type StanceLine } from "./stance/lines.js";
import { stanceAmong } from "./stance/prose.js";
import { oneLine } from "./stance/tidy.js";
import { readChange, readConfidence, readRanking } from "./stance/values.js";

export type { StanceLabel };

export interface StanceOptions {
  choices?: readonly string[];
  shortAnswer?: boolean;
  peers?: Peers;
}

const MAX_SENTENCE = 400;

/** Reads what a seat's labelled lines say. A field that is missing, unclear or contradicted is left out. */
export function readStance(text: string, { choices, shortAnswer, peers = [] }: StanceOptions = {}): Stance {
  const labelled = labelledLines(text);
  const lines = stanceAmong(labelled, text);
  const lastValue = (label: StanceLabel): string => oneLine(bestRanked(lines, label).at(-1)?.value ?? "", MAX_SENTENCE);
  // "Answer: B" counts wherever it stands, since its value must still be an answer.
  const answerLines = bestRanked(labelled, "ANSWER");
  const position = lastValue("POSITION");
  const answer = choices?.length
    ? readChoice(text, answerLines, choices)
    : shortAnswer && readShortAnswer(text, answerLines);
  const confidence = readConfidence(lastValue("CONFIDENCE"));
  const ranking = readRanking(lastValue("RANKING"), peers);
  return {
    ...(position && { position }),
    ...(answer && { answer }),
    ...(confidence && { confidence }),
    ...readChange(lastValue("CHANGED")),
    ...(ranking.length > 0 && { ranking }),
  };
}

/** Removes these stance lines, never prose. A stance in a fence casts no vote, but peers must not see it either. */
export function withoutStanceLines(text: string, labels: readonly StanceLabel[]): string {
  const code = fencedBlocks(text).filter((block) => !isFencedStance(block));
  const cuts: (Span & { replacement: string })[] = [];
  for (const { label, start, end } of stanceAmong(labelledLines(text, code), text)) {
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
  const reading = new Choices(choices, "text").read(answer);
  return reading === CONFLICT ? undefined : reading;
}

function bestRanked(lines: StanceLine[], label: StanceLabel): StanceLine[] {
  const labelled = lines.filter((line) => line.label === label);
  const best = labelled.reduce((rank, line) => Math.max(rank, line.rank), 0);
  return labelled.filter(({ rank }) => rank === best);
}
