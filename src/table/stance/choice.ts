import { answerKey } from "../../runs/tally.js";
import { tidyAnswer } from "./tidy.js";

/** An answer that names several choices, or a letter with another choice's text. */
export const CONFLICT = Symbol("conflict");
export type Reading = string | typeof CONFLICT | undefined;

const LETTER =
  /^(?:(?:option|choice|letter) |选项|選項|选择?|方案)?\s?(?:[([【]([a-z])[)\]】]|([a-z])(?![\w'’+#-]|\.\w))/i;
const AFTER_LETTER = /^(?:$|\s?[.):,;(、。—–]|\s-\s|\s(?:because|since|as|is|and|or)\b|\s?[/&\u3040-\u9fff])/;
const ANOTHER_LETTER = /^[.)]?\s?(?:,|,? ?(?:and|or)|[/&、和或与])\s?(?:\([A-Za-z]\)|[A-Z](?![\w'’]| (?!and|or)[a-z]))/;
const ENDS_CHOICE = /^(?:$|\s?(?:[,.](?!\d)|[;:!(。—–])|\s-\s|\s(?:because|since|as|over|not|rather|for|with|is)\b)/;
const ALTERNATIVE = /^,?\s?(?:and\b|or\b|[/&、和或与])/;
const NEGATION =
  /\b(?:not|no|none|neither|nor|never|avoid|against|without|except|but|either|unsure|depends)\b|n['’]t\b|[不没非别]/;

function keyOf(text: string): string {
  return answerKey(tidyAnswer(text))
    .toLowerCase()
    .replaceAll("`", "")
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

  /** Among "C", "Go" and "Rust", a bare "C" is Rust from a seat that was asked for a letter, and C from anyone else. */
  constructor(
    private readonly choices: readonly string[],
    private readonly expected: "letter" | "text",
  ) {
    this.keyed = choices.map((choice) => ({ choice, key: keyOf(choice) })).sort((a, b) => b.key.length - a.key.length);
  }

  /** The choice with which a phrase begins. */
  leading(phrase: string): Reading {
    const tidied = tidyAnswer(phrase);
    const key = keyOf(phrase);
    const asAsked =
      this.expected === "letter" && /^[A-Z]$/.test(tidied) ? this.choices[tidied.charCodeAt(0) - 65] : undefined;
    const exact =
      asAsked ??
      this.choices.find((choice) => choice === phrase.trim() || choice === tidied) ??
      this.keyed.find((entry) => entry.key === key)?.choice;
    if (exact !== undefined) return exact;
    const lettered = this.byLetter(tidied.normalize("NFKC").replace(/[*`$]|\\[()]/g, ""));
    const named = this.startOf(key);
    if (lettered?.confirmed || !named) return lettered?.reading;
    const rest = key.slice(named.key.length);
    if (ALTERNATIVE.test(rest) && this.within(rest).length > 0) return CONFLICT;
    if (/^, /.test(rest) && this.keyed.some((entry) => entry.key === rest.slice(2))) return CONFLICT;
    return ENDS_CHOICE.test(rest) ? named.choice : lettered?.reading;
  }

  /** As `leading`, or else the one choice that the answer mentions ("go with SQLite") or is part of. */
  read(answer: string): Reading {
    const leading = this.leading(answer);
    const key = keyOf(answer);
    if (leading !== undefined || NEGATION.test(key)) return leading;
    const mentioned = this.within(key).filter((entry) => entry.key.length > 1);
    const wider = this.keyed.filter(
      (entry) => /\D{3}/.test(key) && !NEGATION.test(entry.key) && indexOfWords(entry.key, key) >= 0,
    );
    const candidates = mentioned.length > 0 ? mentioned : wider;
    if (candidates.length > 0) return candidates.length === 1 ? candidates[0]?.choice : CONFLICT;
    const letters = [
      ...answer.slice(0, 300).matchAll(/(?:\(|\b[Oo]ption |\b(?:is|choose|pick|with) )([A-Z])(?![\w'’]| [a-z])/g),
    ];
    return letters.length === 1 ? this.choices[(letters[0]?.[1] ?? "").charCodeAt(0) - 65] : undefined;
  }

  private byLetter(answer: string): { reading: Reading; confirmed: boolean } | undefined {
    const [written, bracketed, bare] = LETTER.exec(answer) ?? [];
    const choice = this.choices[(bracketed ?? bare ?? "").toUpperCase().charCodeAt(0) - 65];
    if (!written || choice === undefined) return undefined;
    const rest = answer.slice(written.length);
    const restKey = keyOf(rest.replace(/^[\s.):,、—–-]{1,5}/, "").replace(/^\((.*)\)$/, "$1"));
    const named = this.startOf(restKey);
    if (named?.choice === choice) return { reading: choice, confirmed: true };
    if (ANOTHER_LETTER.test(rest)) return { reading: CONFLICT, confirmed: false };
    // Otherwise the letter may be a word: "A buffer overflow", "I think".
    if (written.length === 1 && !AFTER_LETTER.test(rest)) return undefined;
    return { reading: named?.key === restKey ? CONFLICT : choice, confirmed: false };
  }

  private startOf(key: string): { choice: string; key: string } | undefined {
    return this.keyed.find((entry) => key.startsWith(entry.key) && indexOfWords(key, entry.key) === 0);
  }

  private within(key: string): { choice: string; key: string }[] {
    let rest = key;
    return this.keyed.filter((entry) => {
      const present = indexOfWords(rest, entry.key) >= 0;
      if (present) rest = rest.replaceAll(entry.key, " ");
      return present;
    });
  }
}
