import { SEAT_LABEL } from "../labels.js";
import { anyOf, escapeRegExp, extender, followedBy, LETTER, precededBy } from "../patterns.js";
import { type Span, spanAt, spansOf } from "../spans.js";
import { KNOWN_NAMES, type KnownName, ORDINARY_WORDS } from "./vendors.js";

/** A name in a text, with the version and tier that follow it: "Claude Sonnet 4.6". */
export interface Mention extends Span {
  /** The leading name, in lower case: "claude". */
  name: string;
  known: KnownName | undefined;
  /** As written, it could be an everyday word: "a haiku", "the alpha release". */
  ordinary: boolean;
  /** A bare version code ("R1") or a name with an ending ("Googlen", but also "Geminids"): only a cue makes it a name. */
  faint: boolean;
}

const VERSION_CODE = String.raw`(?:[rkv]\d(?:\.\d)?|o[134]|4o)(?!\d)`;
const NUMBER = String.raw`[rkvmoa]?\d{1,8}(?:\.\d{1,3}){0,2}[a-z]?`;
const TIER = anyOf(
  "opus|sonnet|haiku|codex|pro|flash|ultra|nano|mini|lite|max|plus|turbo|air|large|medium|small|scout|maverick",
  "code|coder|cli|cn|chat|instruct|thinking|reasoner|preview|exp|latest|oss|vl|next|ai|for-coding",
);
const WORD_END = `(?![${LETTER}\\d])`;
const joinedPart = extender(`(?:[-‑]?${NUMBER}|[-‑]${TIER})${WORD_END}`);
const spacedVersion = extender(
  String.raw`[ \u00a0](?:[rkvm]\d|o\d|\d{1,2})(?:\.\d{1,2}){0,2}[a-z]?${WORD_END}(?!%|[,:]\d)`,
);
const spacedTier = extender(`[ \\u00a0]${TIER}(?<!oss)${WORD_END}`);
const lowerCaseTier = followedBy(/ (?!opus|sonnet|haiku|mini|nano|turbo)[a-z]/);
const ending = extender(new RegExp(`[a-zäöа-я]{1,4}${WORD_END}`));
const wordGoesOn = followedBy(`(?<=[${LETTER}\\d])[${LETTER}]|(?<=\\d)\\d`);
const insideWord = precededBy(`[${LETTER}\\d](?=[${LETTER}\\d])`);
const MAX_PARTS = 8;

function endOfVersion(text: string, nameEnd: number): number {
  let end = nameEnd;
  for (let part = 0; part < MAX_PARTS; part++) {
    const next = Math.max(
      joinedPart(text, end),
      spacedVersion(text, end),
      lowerCaseTier(text, end) ? end : spacedTier(text, end),
    );
    if (next === end) break;
    end = next;
  }
  return end;
}

function longestFirst(names: Iterable<string>): string {
  return anyOf(...[...names].sort((a, b) => b.length - a.length).map(escapeRegExp));
}

/** Only of the names that the text holds: one pattern of them all takes longer to compile than any answer to read. */
function namePattern(text: string, customNames: readonly string[]): RegExp {
  const lowerCase = text.toLowerCase();
  const present = [...KNOWN_NAMES.keys(), ...customNames].filter((name) => lowerCase.includes(name));
  return new RegExp(`${present.length > 0 ? `${longestFirst(present)}|` : ""}\\b(${VERSION_CODE})`, "gi");
}

/** `customNames` are the seats' names that are no known product, in lower case. */
export function findMentions(text: string, customNames: readonly string[]): Mention[] {
  const mentions: Mention[] = [];
  const labels = spansOf(text, SEAT_LABEL);
  for (const { 0: written, 1: versionCode, index: start } of text.matchAll(namePattern(text, customNames))) {
    if (start < (mentions.at(-1)?.end ?? 0) || insideWord(text, start) || spanAt(labels, start)) continue;
    const name = written.toLowerCase();
    const known = KNOWN_NAMES.get(name);
    const custom = customNames.includes(name);
    const nameEnd = start + written.length;
    let end = custom ? nameEnd : endOfVersion(text, nameEnd);
    const inflected = wordGoesOn(text, end);
    if (inflected) {
      end = ending(text, nameEnd);
      if (!known || written === name || name.length < 5 || end === nameEnd) continue;
    }
    const ordinary = (ORDINARY_WORDS.has(name) && end === nameEnd && written === name) || written === "XAI";
    mentions.push({ start, end, name, known, ordinary, faint: inflected || (versionCode !== undefined && !custom) });
  }
  return mentions;
}

/** The known name that a seat's name starts with, and whether only a version follows: "gpt-5.5", not "codex-deep". */
export function productIn(seatName: string): { known: KnownName; whole: boolean } | undefined {
  const name = seatName.slice(seatName.lastIndexOf("/") + 1);
  const stem = KNOWN_NAMES.has(name) ? name : (/^[^\d\s_-]*/.exec(name)?.[0] ?? "");
  const known = KNOWN_NAMES.get(stem);
  // In upper case, since a tier that follows a space counts only with its capital.
  return known && { known, whole: endOfVersion(name.toUpperCase(), stem.length) === name.length };
}

/** Maps each later name of a list to the list's first name. */
export function headsOfLists(text: string, mentions: readonly Mention[]): Map<Mention, Mention> {
  const heads = new Map<Mention, Mention>();
  for (const [nth, mention] of mentions.entries()) {
    const previous = mentions[nth - 1];
    if (previous && /^(?:,? (?:and|or|&) |, | ?[、和或与] ?)$/.test(text.slice(previous.end, mention.start))) {
      heads.set(mention, heads.get(previous) ?? previous);
    }
  }
  return heads;
}
