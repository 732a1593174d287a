import type { Peers, Stance } from "../contracts/call.js";
import { fencedBlocks } from "../privacy/markdown-code.js";
import { escapeRegExp } from "../privacy/patterns.js";
import { replaceSpans, type Span } from "../privacy/spans.js";
import { readChoice, readShortAnswer } from "./stance/answer.js";
import { Choices, CONFLICT } from "./stance/choice.js";
import { isFencedStance, type StanceLabel, type StanceLine, stanceLines } from "./stance/lines.js";
import { oneLine } from "./stance/tidy.js";

export type { StanceLabel };

export interface StanceOptions {
  choices?: readonly string[];
  shortAnswer?: boolean;
  peers?: Peers;
}

const MAX_SENTENCE = 400;

/** Reads what a seat's labelled lines say. A field that is missing, unclear or contradicted is left out. */
export function readStance(text: string, { choices, shortAnswer, peers = [] }: StanceOptions = {}): Stance {
  const lines = stanceLines(text);
  const lastValue = (label: StanceLabel): string => oneLine(bestRanked(lines, label).at(-1)?.value ?? "", MAX_SENTENCE);
  const answerLines = bestRanked(lines, "ANSWER");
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

/** Removes these labels' lines and nothing else. A stance in a fence casts no vote, but peers must not see it either. */
export function withoutStanceLines(text: string, labels: readonly StanceLabel[]): string {
  const code = fencedBlocks(text).filter((block) => !isFencedStance(block));
  const cuts: (Span & { replacement: string })[] = [];
  for (const { label, start, end } of stanceLines(text, code)) {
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

const LEVELS = [
  ["medium", /\b(?:medium|moderate|med|moyen(?:ne)?|mittel|m[eé]di[oa])\b|中|средн|보통/i],
  ["high", /\b(?:high|haute?|hoch|alt[oa])\b|élevé|高|высок|높/i],
  ["low", /\b(?:low|faible|niedrig|gering|ba(?:j|ix)[oa])\b|低|низк|낮/i],
] as const;

/** A level, or a number as the seat wrote it; whichever comes first. */
function readConfidence(value: string): string | undefined {
  if (/low\W+medium\W+(?:or )?high|^not\b/i.test(value)) return undefined;
  const number = /(?:\d{1,3}(?:\.\d{1,3})?|\.\d{1,3})(?: ?%| ?\/ ?\d{1,3})?/.exec(value);
  const found = LEVELS.map(([level, pattern]): [string, number] => [level, value.search(pattern)]);
  if (number) found.push([number[0].replaceAll(" ", ""), number.index]);
  return found.filter(([, index]) => index >= 0).sort((a, b) => a[1] - b[1])[0]?.[0];
}

const UNCHANGED =
  /^[*_`"]*(?:(?:no|none|nope|not|false|unchanged|non|nein|não)\b|否|没|沒|未|不|无|無|いいえ|なし|нет|아니)/i;
const CHANGED =
  /^[*_`"]*(?:(?:yes|true|oui|ja|sim)\b|s[íì]|是的?|有|已改变|改变了|はい|да|예|네|(?=partly|partially|slightly|somewhat|部分))[*_`"\s,.:;，。：；、—–-]*(?:because\b|因为|因為)?/i;

function readChange(value: string): Pick<Stance, "changed" | "change_reason"> {
  if (UNCHANGED.test(value)) return { changed: false };
  const yes = CHANGED.exec(value);
  if (!yes) return {};
  const reason = value.slice(yes[0].length).trim();
  return { changed: true, ...(reason && { change_reason: reason }) };
}

function readRanking(value: string, peers: Peers): string[] {
  if (value === "") return [];
  // Remarks in brackets may name peers out of order.
  const order = value.replace(/[(（][^)）]{4,}[)）]/g, " ");
  const placed = peers.flatMap(({ label, seat }) => {
    const letter = /^Peer ([A-Z])$/.exec(label)?.[1];
    const inFull = order.search(new RegExp(`(?<![a-z])${escapeRegExp(label).replace(" ", "[ _-]?")}(?![a-z])`, "i"));
    const index = inFull < 0 && letter ? order.search(new RegExp(`\\b${letter}\\b(?! [a-z])`)) : inFull;
    return index < 0 ? [] : [{ seat, index }];
  });
  const seats = placed.sort((a, b) => a.index - b.index).map(({ seat }) => seat);
  return /[A-Z] ?[<＜]/.test(order) && !/[>＞]/.test(order) ? seats.reverse() : seats;
}
