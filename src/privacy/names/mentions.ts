import { type FencedBlock, fencedBlocks, inlineCode } from "../markdown-code.js";
import { anyOf, escapeRegExp, extender, followedBy, LETTER, precededBy } from "../patterns.js";
import { findSpans, type Span, spanAt } from "../spans.js";
import { KNOWN_NAMES, type KnownName, ORDINARY_WORDS } from "./vendors.js";

/** `json` is a block that may be the answer itself, or a piece of configuration. */
type MentionPlace = "prose" | "json" | "comment" | "code";

/** A name in a text, with the version and tier that follow it: "Claude Sonnet 4.6". */
export interface Mention extends Span {
  /** The leading name, in lower case: "claude". */
  name: string;
  /** All of it, in lower case. */
  written: string;
  known: KnownName | undefined;
  /** As written, it could be an everyday word: "a haiku", "the alpha release". */
  isEverydayWord: boolean;
  place: MentionPlace;
}

const WORD_END = `(?![${LETTER}\\d])`;
const TIER = anyOf(
  "Opus|Sonnet|Haiku|Codex|Pro|Flash|Ultra|Nano|Mini|Lite|Max|Plus|Turbo|Air|Large|Medium|Small|Scout|Maverick",
  "Code|Coder|CLI|Chat|Instruct|Thinking|Reasoner|Preview|AI|Assistant|Bot|Labs?|Team|Group|Cloud|Research|Company|Inc|PBC",
);
const NAME_PARTS = [
  extender(String.raw`[-‑]?[rkvmoa]?\d{1,8}(?:\.\d{1,3}){0,2}[a-z]?${WORD_END}`),
  extender(`[-‑](?:${TIER}|exp|latest|oss|vl|next|cn|for-coding)${WORD_END}`),
  extender(String.raw`[ \u00a0][rkvmo]?\d{1,2}(?:\.\d{1,2}){0,2}[a-z]?${WORD_END}(?!%|[,:]\d)`),
  extender(new RegExp(`[ \\u00a0](?:${TIER}|opus|sonnet|haiku|mini|nano|turbo)${WORD_END}`)),
  // A tier that no list holds yet, known by the version after it.
  extender(/-[a-z]{2,12}(?=-\d)| [A-Z][a-z]{2,12}(?= \d(?!\d))|-[A-Z]\b/),
  extender("(?<=[\\u4e00-\\u9fff])ai|实验室|集团|科技|(?:有限)?公司|クラウド| 클라우드"),
];
const MAX_PARTS = 8;

function findEndOfName(text: string, nameEnd: number): number {
  let end = nameEnd;
  for (let part = 0; part < MAX_PARTS; part++) {
    const next = Math.max(...NAME_PARTS.map((extend) => extend(text, end)));
    if (next === end) break;
    end = next;
  }
  return end;
}

const isInsideWord = precededBy(`[${LETTER}\\d](?=[${LETTER}\\d])`);
/** Finnish and Slavic languages inflect a name: "Googlen". */
const skipCaseEnding = extender(new RegExp(`(?:n|[ae]m|[uа-я]|ом)${WORD_END}`));

const PLAIN_WORD = /^(?:[A-Z]?[a-zà-ÿа-я ]+|[A-Z]+|[\u4e00-\u9fff]{2})$/;
const isInMidSentence = precededBy(/\b(?!the |an? )[a-z]+ /);

/** Any word may be a seat's name, so one counts as a name only by a capital of its own in the middle of a sentence. */
export function isPlainWord(text: string, span: Span): boolean {
  const written = text.slice(span.start, span.end);
  const hasOwnCapital = /^[A-Z][a-z]/.test(written) && isInMidSentence(text, span.start);
  return PLAIN_WORD.test(written) && (!hasOwnCapital || isPartOfLongerName(text, span));
}

/** `customNames` are the seats' names that are no known product, in lower case. */
export function findMentions(text: string, customNames: readonly string[]): Mention[] {
  // One pattern of all the names takes longer to compile than any answer takes to read.
  const lowerCase = text.toLowerCase();
  const present = [...KNOWN_NAMES.keys(), ...customNames].filter((name) => lowerCase.includes(name));
  if (present.length === 0) return [];
  const longestFirst = present.sort((a, b) => b.length - a.length).map(escapeRegExp);

  const findPlace = mapPlaces(text);
  const mentions: Mention[] = [];
  for (const { 0: found, index: start } of text.matchAll(new RegExp(longestFirst.join("|"), "gi"))) {
    if (start < (mentions.at(-1)?.end ?? 0) || isInsideWord(text, start)) continue;
    const name = found.toLowerCase();
    const nameEnd = start + found.length;
    let end = customNames.includes(name) ? nameEnd : findEndOfName(text, nameEnd);
    if (isInsideWord(text, end) && name.length > 4 && !ORDINARY_WORDS.has(name)) end = skipCaseEnding(text, end);
    if (isInsideWord(text, end)) continue;
    const known = KNOWN_NAMES.get(name);
    const isWord = known ? ORDINARY_WORDS.has(name) && end === nameEnd : isPlainWord(text, { start, end });
    const looksOrdinary = (isWord && found === name) || found === "XAI";
    mentions.push({
      start,
      end,
      name,
      written: text.slice(start, end).toLowerCase(),
      known,
      isEverydayWord: looksOrdinary && !(text[start - 1] === "(" && text[end] === ")" && found === name),
      place: findPlace({ start, end }),
    });
  }
  return mentions;
}

const isInComment = precededBy(String.raw`(?:^[ \t]{0,16}(?:#|//|/?\*|--|<!--)| # | // )[^"\n]{0,80}`);
const followsCode = precededBy(/\w[_.]|[\\@$=]|[.~:]\/|(?:^|[\s"'([])(?:--?|\.|\/)|\b(?:import|install) /);
const precedesCode = followedBy(/_[a-zA-Z\d]|\.[a-zA-Z]|[\\=@]|\([)"'a-z]|::/);
const MODEL_ID = /^`(?:[\w-]+\/)?[a-z]+-[a-z-]*\d[\w.-]*`$/i;

function holdsJson({ info, body }: FencedBlock): boolean {
  return info === "" ? /^\s*[[{]\s*["{]/.test(body) : info.toLowerCase() === "json";
}

export function mapPlaces(text: string): (span: Span) => MentionPlace {
  const blocks = fencedBlocks(text).map((block) => ({ ...block, isJson: holdsJson(block) }));
  const inline = inlineCode(text);
  const paths = findSpans(text, /(?::\/|[.~])\/[!#-(*-;=?-~]+/g);
  return ({ start, end }) => {
    if (spanAt(paths, start) || followsCode(text, start) || precedesCode(text, end)) return "code";
    const block = spanAt(blocks, start);
    if (block) return block.isJson ? "json" : isInComment(text, start) ? "comment" : "code";
    const code = spanAt(inline, start);
    if (!code) return "prose";
    const isName = code.start === start - 1 && code.end === end + 1;
    const isModelId = code.end - code.start < 60 && MODEL_ID.test(text.slice(code.start, code.end));
    return isName || isModelId ? "prose" : "code";
  };
}

const precedesProperName = followedBy(/ (?!I\b)[A-ZÀ-ÖØ-Þ][a-zà-ÿ]|[·・]|(?<=[\u4e00-\u9fff]) ?[A-Z]{2}/);

/** "Claude Shannon", "Google Maps", "阿里云 OSS". */
export function isPartOfLongerName(text: string, { end }: Span): boolean {
  if (!precedesProperName(text, end)) return false;
  const nextWord = /[a-z]+/i.exec(text.slice(end, end + 20))?.[0] ?? "";
  return !KNOWN_NAMES.has(nextWord.toLowerCase());
}

/** The vendor whose product a seat's name starts with, and whether only a version follows: "gpt-5.5", not "codex-deep". */
export function findProduct(seatName: string): { vendor: string; isWholeName: boolean } | undefined {
  const name = seatName.slice(seatName.lastIndexOf("/") + 1);
  const stems = [name, name.split("-")[0] ?? "", name.split(/[\d\s_-]/)[0] ?? ""];
  const product = stems.find((stem) => KNOWN_NAMES.has(stem)) ?? "";
  const known = KNOWN_NAMES.get(product);
  if (!known) return undefined;
  // A tier counts after a space only with its capital, and after a hyphen always.
  const isWholeName = product === name || findEndOfName(name.replaceAll(" ", "-"), product.length) === name.length;
  return { vendor: known.vendor, isWholeName };
}
