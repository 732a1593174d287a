// SQLite's tokenizers cannot find a Chinese word of two characters, so we cut the terms ourselves. Text written
// without spaces is indexed as single characters and overlapping pairs.

const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}\p{Extended_Pictographic}`;
/** A word keeps the signs of C++ and C#. */
const PIECE = new RegExp(String.raw`([${UNSPACED}]+)|(?:(?![${UNSPACED}])[\p{L}\p{N}\p{M}]){1,64}(?:\+\+|#)?`, "gu");
const PLAIN_WORD = /^[a-z\d]{1,64}$/;
const CAMEL_HUMP = /(?<=[a-z\d])(?=[A-Z])/;
const ACCENTS = /[\u0300-\u036f\ufe0f]/g;

function splitPieces(text: string): IterableIterator<RegExpExecArray> {
  return text.normalize("NFKD").replace(ACCENTS, "").normalize("NFC").matchAll(PIECE);
}

function pairCharacters(characters: string[]): string[] {
  return characters.slice(1).map((character, index) => characters[index] + character);
}

/** The distinct terms of a text, with the parts of camelCase names. */
export function extractTerms(text: string): string {
  const terms = new Set<string>();
  const uncut: string[] = [];
  // Most of a text is plain words, many times over, and these need none of the slow Unicode matching.
  for (const chunk of new Set(text.split(/\s+/))) {
    if (PLAIN_WORD.test(chunk)) terms.add(chunk);
    else uncut.push(chunk);
  }
  for (const [piece, unspaced] of splitPieces(uncut.join(" "))) {
    const parts = unspaced ? [...unspaced, ...pairCharacters([...unspaced])] : [piece, ...piece.split(CAMEL_HUMP)];
    for (const part of parts) terms.add(part.toLowerCase());
  }
  return [...terms].join(" ");
}

/** An FTS5 query for texts that have all of these words, or "" if there is none. No operator can get through. */
export function buildSearchExpression(words: string): string {
  return [...splitPieces(words)]
    .flatMap(([piece, unspaced]) => {
      if (!unspaced) return `"${piece.toLowerCase()}"*`;
      const pairs = pairCharacters([...unspaced]);
      return (pairs.length > 0 ? pairs : [unspaced]).map((term) => `"${term}"`);
    })
    .join(" ");
}
