import { oneLine } from "../../base/text.js";
import { tidyAnswer } from "./tidy.js";

/** An answer that names several choices, or a letter with another choice's text. */
export const CONFLICT = Symbol("conflict");
export type ChoiceReading = string | typeof CONFLICT | undefined;

/** A bare letter needs a mark or a linking word after it, or it may be a word: "A buffer overflow", "I think". */
const LETTER =
  /^(?:(?:option|choice|letter) |选项|選項|选择?|方案)?\s?(?:[([【]([a-z])[)\]】]|([a-z])(?!\.\w)(?=$|\s?[.):,;(、。—–/&\u3040-\u9fff]|\s(?:-\s|(?:because|since|as|is|and|or)\b)))/i;
const ANOTHER_LETTER = /^[.)]?\s?(?:,|,? ?(?:and|or)|[/&、和或与])\s?(?:\([A-Za-z]\)|[A-Z](?![\w'’]| (?!and|or)[a-z]))/;
const ENDS_CHOICE = /^(?:$|\s?(?:[,.](?!\d)|[;:!(。—–])|\s-\s|\s(?:because|since|as|over|not|rather|for|with|is)\b)/;
const ALTERNATIVE = /^,?\s?(?:and\b|or\b|[/&、和或与])/;
const JOINER = / (?:with|and|plus|[&+]) /g;
const DOUBT =
  /\b(?:not|no|none|neither|nor|never|avoid|against|without|except|but|either|unsure|depends|only|unless|until|if)\b|n['’]t\b|[不没非别]/;

function normalise(text: string): string {
  return oneLine(tidyAnswer(text).normalize("NFKC"))
    .toLowerCase()
    .replace(/`|\*\*/g, "")
    .replace(/^["'](.+)["']$/, "$1");
}

/** Where `part` stands in `whole` as whole words and whole numbers, or -1. */
function indexOfWords(whole: string, part: string): number {
  for (let at = part ? whole.indexOf(part) : -1; at >= 0; at = whole.indexOf(part, at + 1)) {
    const end = at + part.length;
    const joinedBefore = /^\w/.test(part) && /(?:[\w-]|\d[.,/])$/.test(whole.slice(Math.max(0, at - 2), at));
    const joinedAfter = /[\w+]$/.test(part) && /^(?:[\w+#]|[.,/]\d)/.test(whole.slice(end, end + 2));
    if (!joinedBefore && !joinedAfter) return at;
  }
  return -1;
}

/** Seats see the choices as "A. text", and answer with the letter, the text or both. */
export class Choices {
  /** Longest first, so that "Postgres with Redis" is tried before "Postgres". */
  private readonly keyed: { choice: string; key: string }[];

  constructor(private readonly choices: readonly string[]) {
    this.keyed = choices.map((choice) => ({ choice, key: normalise(choice) }));
    this.keyed.sort((a, b) => b.key.length - a.key.length);
  }

  /** The choice with which a phrase begins. */
  readLeading(phrase: string): ChoiceReading {
    const key = this.toKey(phrase);
    const exact = this.choices.find((choice) => choice === phrase.trim() || choice === tidyAnswer(phrase));
    const named = this.keyed.find((entry) => indexOfWords(key, entry.key) === 0);
    if (exact !== undefined || named?.key === key) return exact ?? named?.choice;
    const lettered = this.readLetter(phrase);
    if (lettered !== undefined || !named) return lettered;
    const rest = key.slice(named.key.length);
    const listsAnother = ALTERNATIVE.test(rest) && this.findMentioned(rest).length > 0;
    if (listsAnother || this.keyed.some((entry) => rest === `, ${entry.key}`)) return CONFLICT;
    return ENDS_CHOICE.test(rest) ? named.choice : undefined;
  }

  /** As `readLeading`, or else the one choice that the answer mentions ("go with SQLite") or is part of. */
  read(answer: string): ChoiceReading {
    const leading = this.readLeading(answer);
    const key = this.toKey(answer);
    if (leading !== undefined || DOUBT.test(key)) return leading;
    const mentioned = this.findMentioned(key).filter((entry) => entry.key.length > 1);
    const wider = this.keyed.filter(
      (entry) => /\D{3}/.test(key) && !DOUBT.test(entry.key) && indexOfWords(entry.key, key) >= 0,
    );
    const candidates = mentioned.length > 0 ? mentioned : wider;
    return candidates.length > 1 ? CONFLICT : candidates[0]?.choice;
  }

  readLetter(phrase: string): ChoiceReading {
    const answer = tidyAnswer(phrase)
      .normalize("NFKC")
      .replace(/[*`$]|\\[()]/g, "");
    const [written = "", bracketed, bare] = LETTER.exec(answer) ?? [];
    const choice = this.choices[(bracketed ?? bare ?? "").toUpperCase().charCodeAt(0) - 65];
    if (choice === undefined) return undefined;
    const rest = answer.slice(written.length);
    const restKey = normalise(rest.replace(/^[\s.):,、—–-]{1,5}/, "").replace(/^\((.*)\)$/, "$1"));
    if (indexOfWords(restKey, normalise(choice)) === 0) return choice;
    return ANOTHER_LETTER.test(rest) || this.keyed.some(({ key }) => key === restKey) ? CONFLICT : choice;
  }

  /** The answer's key, in which "Postgres + Redis" is spelt as the choice "Postgres with Redis" spells it. */
  private toKey(answer: string): string {
    const key = normalise(answer);
    const joined = key.replace(JOINER, " with ");
    const combined = this.keyed
      .map((entry) => ({ ...entry, joined: entry.key.replace(JOINER, " with ") }))
      .filter((entry) => entry.joined.includes(" with ") && indexOfWords(joined, entry.joined) >= 0);
    const [first] = combined;
    if (!first || combined.some((entry) => indexOfWords(key, entry.key) >= 0)) return key;
    const rest = joined.slice(indexOfWords(joined, first.joined) + first.joined.length);
    return ENDS_CHOICE.test(rest) ? joined.replace(first.joined, () => first.key) : key;
  }

  private findMentioned(key: string): { choice: string; key: string }[] {
    let rest = key;
    return this.keyed.filter((entry) => {
      const present = indexOfWords(rest, entry.key) >= 0;
      if (present) rest = rest.replaceAll(entry.key, " ");
      return present;
    });
  }
}
