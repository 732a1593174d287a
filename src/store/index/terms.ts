// SQLite's tokenizers cannot find a Chinese word of two characters, so we cut the terms ourselves. Text written
// without spaces is indexed as single characters and overlapping pairs.

const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}\p{Extended_Pictographic}`;
/** A word keeps the signs of C++ and C#. */
const PIECE = new RegExp(String.raw`([${UNSPACED}]+)|(?:(?![${UNSPACED}])[\p{L}\p{N}\p{M}]){1,64}(?:\+\+|#)?`, "gu");
const ACCENTS = /[\u0300-\u036f\ufe0f]/g;

function piecesOf(text: string): IterableIterator<RegExpExecArray> {
  return text.normalize("NFKD").replace(ACCENTS, "").normalize("NFC").matchAll(PIECE);
}

function pairsOf(characters: string[]): string[] {
  return characters.slice(1).map((character, index) => characters[index] + character);
}

/** The distinct terms of a text, with the parts of camelCase names. */
export function termsOf(text: string): string {
  const words = new Set<string>();
  for (const [piece, unspaced] of piecesOf(text)) {
    if (unspaced) for (const term of [...unspaced, ...pairsOf([...unspaced])]) words.add(term);
    else words.add(piece);
  }
  const terms = [...words].flatMap((word) => [word, ...word.split(/(?<=[a-z\d])(?=[A-Z])/)]);
  return [...new Set(terms.map((term) => term.toLowerCase()))].join(" ");
}

/** An FTS5 query for texts that have all of these words, or "" if there is none. No operator can get through. */
export function searchExpression(words: string): string {
  return [...piecesOf(words)]
    .flatMap(([piece, unspaced]) => {
      if (!unspaced) return `"${piece.toLowerCase()}"*`;
      const pairs = pairsOf([...unspaced]);
      return (pairs.length > 0 ? pairs : [unspaced]).map((term) => `"${term}"`);
    })
    .join(" ");
}
