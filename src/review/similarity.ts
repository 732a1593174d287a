/** A text as weights of its terms, of length 1. */
export type Vector = ReadonlyMap<string, number>;

/** A part may have only two findings, too few for their own counts to show which words say nothing. */
const FILLER = new Set(
  `a an the and or but if then so as at by for from in into of on to with without is are was were be been it its this that these
  those which when where while than not no can could may might will would should does do has have now only also any all each there they`.split(
    /\s+/,
  ),
);
const WORD =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]+|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}])[\p{L}\p{N}_])+/gu;
const UNSPACED = /^[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]/u;

function stem(word: string): string {
  return word.length > 4 ? word.replace(/(?:ing|ed|es|e|s)$/, "") : word;
}

/** Words, identifiers whole and in pieces, and pairs of characters for scripts that have no spaces. */
function listTerms(text: string): string[] {
  return (text.normalize("NFKC").match(WORD) ?? []).flatMap((word) => {
    if (UNSPACED.test(word))
      return [...word].flatMap((_, index, all) => (index > 0 ? all.slice(index - 1, index + 1).join("") : []));
    const pieces = word.split(/_+|(?<=\p{Ll})(?=\p{Lu})/u).filter(Boolean);
    const terms = (pieces.length > 1 ? [word, ...pieces] : pieces).map((term) => term.toLowerCase());
    return terms.filter((term) => !FILLER.has(term)).map(stem);
  });
}

/** TF-IDF, with the texts themselves as the corpus. */
export function vectorize(texts: readonly string[]): Vector[] {
  const counts = texts.map((text) => {
    const terms = new Map<string, number>();
    for (const term of listTerms(text)) terms.set(term, (terms.get(term) ?? 0) + 1);
    return terms;
  });
  const spread = new Map<string, number>();
  for (const term of counts.flatMap((terms) => [...terms.keys()])) spread.set(term, (spread.get(term) ?? 0) + 1);
  return counts.map((terms) => {
    const weights = Array.from(terms, ([term, count]): [string, number] => {
      const rarity = 1 + Math.log((1 + texts.length) / (1 + (spread.get(term) ?? 0)));
      return [term, (1 + Math.log(count)) * rarity];
    });
    const length = Math.hypot(...weights.map(([, weight]) => weight));
    return new Map(weights.map(([term, weight]) => [term, weight / length]));
  });
}

export function cosine(one: Vector, other: Vector): number {
  let sum = 0;
  for (const [term, weight] of one) sum += weight * (other.get(term) ?? 0);
  return sum;
}
