// The points that a seat makes in round 1, and its verdicts on everyone's points in round 2.
import { clip, oneLine } from "../base/text.js";
import { replaceSpans, type Span } from "../privacy/spans.js";
import type { PointVerdict } from "../runs/points/schema.js";
import { findOwnLines, findStanceLines } from "./stance/lines.js";
import { findWrappedEnd } from "./stance/wrapping.js";

/** Five are asked for. Many more would fill every seat's next prompt. */
export const MAX_POINTS = 10;
const MAX_SENTENCE = 600;

export function readPoints(text: string): string[] {
  const values = findStanceLines(text).flatMap(({ label, value }) => (label === "POINT" && value ? value : []));
  return [...new Set(values.map((value) => clip(oneLine(value), MAX_SENTENCE)))];
}

/** Tried in order, so that "partly agree" and "do not agree" are not read as "agree". */
const VERDICT_WORDS: readonly (readonly [PointVerdict["verdict"], RegExp])[] = [
  ["unsure", /^(?=(?:partly|partially|mostly|somewhat) agree|agreed? (?:only )?in part|部分|不完全同意)/i],
  ["unsure", /^(?=(?:I )?agreed? (?:with|on|about) [^.]{1,200}? (?:disagree|but not (?:with|on|about))\b)/i],
  ["unsure", /^(?:(?:unsure|uncertain|not sure)\b|不确定|不確定|存疑)/i],
  ["disagree", /^(?=(?:partly|partially|mostly|somewhat) disagree)/i],
  [
    "disagree",
    /^(?:(?:I )?(?:strongly )?(?:disagreed?|(?:do not|don['’]t) agree)\b|(?:不|不太|不能|无法)(?:同意|赞同)(?!更多)|反对|反對)/i,
  ],
  ["agree", /^(?:(?:I )?(?:strongly |fully )?agreed?\b(?!\?)|(?:基本|完全)?(?:同意|赞同|贊同))/i],
];
const SAME_AS = /(?<!not (?:the )?|不)(?:same(?: point)? as|duplicate of|同) ?(P\d+)|[与和] ?(P\d+) ?(?:相同|重复)/i;
/** Without its verdict, "I disagree that it is first" would say the opposite. */
const OBJECT_OF_VERDICT = /^ (?:that|with|on|about)\b/i;
const JOINING_WORDS = /^[\s*_`"”,.:;，。：；|—–-]*(?:because\b|因为|因為)?[\s,，]*/i;
/** One id or several, perhaps with the point's gist in brackets, and then a separator. */
const IDS =
  /^[\s|]*(?:[-*+•] |\d+[.)] )?[*_`]*(P\d+(?:(?:, ?|、| and |, and | & |\/|[–-])P\d+)*)[*_`]*(?: ?[(（][^)）]{0,200}[)）])?[*_`]* ?[:：|—–-][\s*_`"“]*/;
/** A comma between two ids parts verdicts only after "same as". */
const NEXT_VERDICT = /(?:[;；.。]|(?<!(?<!as )P\d+)[,，]) ?(?=P\d+(?:, ?P\d+){0,40}[:：])/;

function readVerdict(value: string): Omit<PointVerdict, "id"> | undefined {
  const same = SAME_AS.exec(value);
  const sameAs = (same?.[1] ?? same?.[2])?.toUpperCase();
  for (const [verdict, words] of VERDICT_WORDS) {
    if (!words.test(value)) continue;
    const after = value.replace(words, "");
    const rest = OBJECT_OF_VERDICT.test(after) ? value : after.replace(JOINING_WORDS, "");
    const isTwin = same !== null && rest.replace(same[0], "").replace(/[\p{P}\s]/gu, "") === "";
    const reason = isTwin ? "" : clip(oneLine(rest.replace(/[\s|]+$/, "")), MAX_SENTENCE);
    return { verdict, ...(reason && { reason }), ...(isTwin && { same_as: sameAs }) };
  }
  return same?.index === 0 ? { verdict: "same", same_as: sameAs } : undefined;
}

/** "P2-P4" is three points. */
function namesPoint(ids: string, id: string): boolean {
  const number = Number(id.slice(1));
  return [...ids.matchAll(/P(\d+)(?:[–-]P(\d+))?/g)].some(
    ([, first, last = first]) => Number(first) <= number && number <= Number(last),
  );
}

/** Only lines about these points count, since "P1: agree on a date" may be a priority in the answer itself. */
export function findVerdictLines(
  text: string,
  points: readonly { id: string }[] = [],
): (Span & { verdicts: PointVerdict[] })[] {
  return findOwnLines(text).flatMap(({ line, start }) => {
    if (!IDS.test(line)) return [];
    const end = findWrappedEnd(text, start, start + line.length);
    const verdicts = text
      .slice(start, end)
      .replace(/\r?\n\s*/g, " ")
      .split(NEXT_VERDICT)
      .flatMap((part) => {
        const [opening = "", ids = ""] = IDS.exec(part) ?? [];
        const verdict = readVerdict(part.slice(opening.length, MAX_SENTENCE * 2));
        const known = points.filter(({ id }) => namesPoint(ids, id));
        return verdict ? known.map(({ id }) => ({ id, ...verdict })) : [];
      });
    return verdicts.length > 0 ? { start, end, verdicts } : [];
  });
}

/** The last word on each of the points that were shown. A line that cannot be read is not counted. */
export function readPointVerdicts(text: string, shown: readonly string[]): PointVerdict[] {
  const coversRange = ({ start, end }: Span): number => Number(/^\W*P\d+[–-]P/.test(text.slice(start, end)));
  const verdicts = findVerdictLines(
    text,
    shown.map((id) => ({ id })),
  )
    // A line about one point outweighs a range that holds it.
    .sort((a, b) => coversRange(b) - coversRange(a))
    .flatMap((line) => line.verdicts)
    .filter(({ same_as }) => same_as === undefined || shown.includes(same_as));
  return [...new Map(verdicts.map((verdict) => [verdict.id, verdict])).values()];
}

export function withoutVerdictLines(text: string, points: readonly { id: string }[] = []): string {
  return replaceSpans(
    text,
    findVerdictLines(text, points).map(({ start, end }) => ({
      start,
      end: end + Number(text[end] === "\n"),
      replacement: "",
    })),
  );
}
