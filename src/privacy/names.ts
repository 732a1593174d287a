import { findMentions, isPartOfLongerName, type Mention } from "./names/mentions.js";
import { type Member, type NamedSeat, Roster } from "./names/roster.js";
import { findSelfReferences } from "./names/self-reference.js";
import { findSpeaker } from "./names/speakers.js";
import { findUnlistedNames } from "./names/unlisted.js";
import { escapeRegExp } from "./patterns.js";
import { findSpans, replaceSpans, type Span, spanAt } from "./spans.js";

export type { NamedSeat };

export interface RedactionContext {
  /** The id of the seat that wrote the text. */
  author: string;
  seats: readonly NamedSeat[];
  /** The question, context, choices and material, whose terms are subject matter. */
  requestText: string;
}

type Redaction = Span & { replacement: string };

/**
 * Replaces a name with its seat's label where it names a speaker, and leaves it where it is subject matter.
 * Best effort, and no anonymity: style alone often gives an author away.
 */
export function redactNames(text: string, { author, seats, requestText }: RedactionContext): string {
  const roster = new Roster(seats, author, requestText);
  // A seat may be named by a word that is also in a label.
  const labels = findSpans(text, new RegExp(roster.labels.map(escapeRegExp).join("|"), "g"));
  const isOutsideLabels = ({ start }: Span): boolean => !spanAt(labels, start);
  const mentions = findMentions(text, roster.customNames).filter(isOutsideLabels);
  const selfReferences = new Set(findSelfReferences(text, mentions, roster));

  // Models misname themselves, so the vendor is the one that the answer claims. A custom name claims the seat's own.
  const identifiedVendors = new Set(
    [...selfReferences].flatMap(({ known }) => (known ? [known.vendor] : [...roster.author.vendors])),
  );

  const findSeat = (mention: Mention): Member | undefined => {
    if (selfReferences.has(mention)) return roster.author;
    if (mention.place === "code" || mention.place === "comment") return undefined;
    const speaker = findSpeaker(text, mention, roster);
    if (speaker) return speaker;
    const isIdentified = mention.known ? identifiedVendors.has(mention.known.vendor) : roster.isAuthors(mention);
    if (!isIdentified || selfReferences.size === 0) return undefined;
    const isSubject = mention.isEverydayWord || isPartOfLongerName(text, mention) || roster.isInRequest(mention);
    return isSubject ? undefined : roster.author;
  };

  const redactions = mentions.flatMap((mention): Redaction[] => {
    const seat = findSeat(mention);
    const span = selfReferences.has(mention) ? includeAddress(text, mention) : mention;
    return seat ? [{ start: span.start, end: span.end, replacement: seat.label }] : [];
  });
  for (const name of findUnlistedNames(text, roster).filter(isOutsideLabels)) {
    redactions.push({ ...name, replacement: roster.author.label });
  }
  return replaceSpans(text, mergeNeighbours(text, redactions));
}

/** A signature's address names the vendor too: "Claude <noreply@…>", "[Claude Code](https://…)". */
function includeAddress(text: string, { start, end }: Span): Span {
  const address = /^(?: ?<[\w.+-]+@[\w.-]+>|(?:\]| )\(https?:[^\s)]+\))/.exec(text.slice(end, end + 120))?.[0] ?? "";
  const isLink = address.startsWith("]") && text[start - 1] === "[";
  return { start: isLink ? start - 1 : start, end: end + address.length };
}

/** "Alibaba's Qwen" becomes one label, as do names that overlap. */
function mergeNeighbours(text: string, redactions: Redaction[]): Redaction[] {
  const merged: Redaction[] = [];
  for (const next of redactions.sort((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    const continues =
      last?.replacement === next.replacement && /^(?:['’]s | ?的 ?|[ /-])?$/.test(text.slice(last.end, next.start));
    if (last && (continues || next.start < last.end)) last.end = Math.max(last.end, next.end);
    else merged.push(next);
  }
  return merged;
}
