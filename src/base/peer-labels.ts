/** A label is a word and a letter: "Peer A". This is the word of every run that records no other. */
export const DEFAULT_PEER_WORD = "Peer";

const PEER_WORDS = [DEFAULT_PEER_WORD, "Panelist", "Respondent"];

/** The source of a pattern for the labels of any run. To change a label, match the run's own with `replaceLabels`. */
export const ANY_PEER_LABEL = String.raw`(?:${PEER_WORDS.join("|")})\d* [A-Z]`;

/**
 * The first of the words that the request does not use, or else the last with a number. The word alone rules itself
 * out, because answers to a question about peers bring their own "Peer A".
 */
export function chooseLabelWord(request: string, words: readonly string[] = PEER_WORDS): string {
  const isFree = (word: string): boolean => !new RegExp(`(?<![a-z])${word}[a-z]?(?![a-z])`, "i").test(request);
  const free = words.find(isFree);
  if (free) return free;
  const last = words.at(-1);
  const taken = new Set(Array.from(request.matchAll(new RegExp(`${last}(\\d+)`, "gi")), (match) => Number(match[1])));
  let number = 2;
  while (taken.has(number)) number++;
  return `${last}${number}`;
}

export function findLabels(text: string): string[] {
  return text.match(new RegExp(`\\b${ANY_PEER_LABEL}\\b`, "g")) ?? [];
}

/** Replaces each label in one pass, so that two labels can swap places. */
export function replaceLabels(text: string, replacements: ReadonlyMap<string, string>): string {
  if (replacements.size === 0) return text;
  const labels = new RegExp(`\\b(?:${[...replacements.keys()].join("|")})\\b`, "g");
  return text.replace(labels, (label) => replacements.get(label) ?? label);
}
