import { Judge } from "./names/judge.js";
import { findMentions } from "./names/mentions.js";
import { Passage } from "./names/passage.js";
import { type NamedSeat, Roster } from "./names/roster.js";
import { wholeOwnName } from "./names/self-cues.js";
import { findUnlistedNames } from "./names/unlisted.js";
import { replaceSpans, type Span } from "./spans.js";

export type { NamedSeat };

export interface RedactionContext {
  /** The id of the seat that wrote the text. */
  author: string;
  seats: readonly NamedSeat[];
  /** The question, context, choices and material, whose terms are subject matter. */
  requestText: string;
}

type Redaction = Span & { replacement: string };

/** One name can shield its neighbour, as a surname does, so a text that changed is read again. */
const MAX_PASSES = 4;

/**
 * Replaces a name with its seat's label where it names a speaker, and leaves it where it is subject matter.
 * Best effort, and no anonymity: style alone often gives an author away.
 */
export function redactNames(original: string, { author, seats, requestText }: RedactionContext): string {
  const roster = new Roster(seats, author);
  let text = original;
  for (let pass = 0; pass < MAX_PASSES; pass++) {
    const redacted = redactOnce(text, roster, requestText);
    if (redacted === text) break;
    text = redacted;
  }
  return text;
}

function redactOnce(text: string, roster: Roster, requestText: string): string {
  const mentions = findMentions(text, roster.customNames);
  const unlisted = findUnlistedNames(text);
  if (mentions.length === 0 && unlisted.length === 0) return text;

  const passage = new Passage(text);
  const judge = new Judge(passage, mentions, roster, requestText);
  const redactions = mentions.flatMap((mention): Redaction[] => {
    const { start, end } = mention;
    if (judge.selfReferences.has(mention))
      return [{ ...wholeOwnName(text, mention), replacement: roster.author.label }];
    const seat = judge.seatOf(mention);
    return seat ? [{ start, end, replacement: seat.label }] : [];
  });
  for (const name of unlisted) {
    if (["prose", "json"].includes(passage.settingOf(name)))
      redactions.push({ ...name, replacement: roster.author.label });
  }
  return replaceSpans(text, joined(text, redactions));
}

/** "Alibaba's Qwen" becomes one label, as do names that overlap. */
function joined(text: string, redactions: Redaction[]): Redaction[] {
  const result: Redaction[] = [];
  for (const next of redactions.sort((a, b) => a.start - b.start)) {
    const last = result.at(-1);
    const continues =
      last?.replacement === next.replacement && /^(?:['’]s | ?的 ?|[ /-])?$/.test(text.slice(last.end, next.start));
    if (last && (continues || next.start < last.end)) last.end = Math.max(last.end, next.end);
    else result.push(next);
  }
  return result;
}
