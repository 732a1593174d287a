import { escapeRegExp } from "../../privacy/patterns.js";

/** Longest first, so that a word is marked whole when another is its beginning. */
export function splitSearch(search: string): string[] {
  const words = search.match(/[\p{L}\p{N}\p{M}]+/gu) ?? search.match(/\S+/g) ?? [];
  return words.toSorted((a, b) => b.length - a.length);
}

/** Its one group makes `split` keep the matches. */
export function matchAnyWord(words: readonly string[]): RegExp {
  return new RegExp(`(${words.map(escapeRegExp).join("|")})`, "iu");
}
