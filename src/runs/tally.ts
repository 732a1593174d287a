import type { Tally } from "./audit.js";

export interface Vote {
  seat: string;
  answer: string | undefined;
}

/**
 * Answers that differ only in spacing, width or thousands separators are one answer. So are words that differ in case,
 * but not code or data.
 */
export function answerKey(answer: string): string {
  const plain = answer.normalize("NFKC").replace(/\s+/g, " ").trim();
  if (/^-?[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?$/.test(plain)) return plain.replaceAll(",", "");
  return /["'`[\]{}_\\]|\d[a-z]|[a-z]\d/i.test(plain) ? plain : plain.toLowerCase();
}

function keepBest<Item>(items: Item[], score: (item: Item) => number): Item[] {
  const best = Math.max(...items.map(score));
  return items.filter((item) => score(item) === best);
}

function commonest(spellings: string[]): string {
  return keepBest(spellings, (spelling) => spellings.filter((other) => other === spelling).length)[0] ?? "";
}

/** `weights` holds each seat's recorded accuracy; it only ever decides between answers with equal counts. */
export function tallyVotes(round: number, votes: Vote[], weights?: Readonly<Record<string, number>>): Tally {
  const groups = new Map<string, { spellings: string[]; seats: string[] }>();
  for (const { seat, answer } of votes) {
    if (answer === undefined) continue;
    const { spellings = [], seats = [] } = groups.get(answerKey(answer)) ?? {};
    groups.set(answerKey(answer), { spellings: [...spellings, answer], seats: [...seats, seat] });
  }
  const ranked = [...groups.values()]
    .map(({ spellings, seats }) => ({ answer: commonest(spellings), seats }))
    .sort((a, b) => b.seats.length - a.seats.length);
  const tied = keepBest(ranked, (group) => group.seats.length);
  const findWeight = (seat: string): number => (weights && Object.hasOwn(weights, seat) ? (weights[seat] ?? 0) : 0);
  // Rounded, or the error of floating point would break a true tie.
  const leaders = keepBest(tied, (group) =>
    Math.round(1e6 * group.seats.reduce((sum, seat) => sum + findWeight(seat), 0)),
  );
  return {
    round,
    counts: Object.fromEntries(ranked.map((group) => [group.answer, group.seats.length])),
    leader: leaders.length === 1 ? (leaders[0]?.answer ?? null) : null,
    abstained: votes.filter((vote) => vote.answer === undefined).map((vote) => vote.seat),
    ...(tied.length > 1 && leaders.length === 1 && { tie_broken: true }),
  };
}

/** One vote is not an agreement, and a seat that abstained may have its doubts. */
export function isUnanimous({ counts, abstained }: Tally): boolean {
  const [votes = 0, ...others] = Object.values(counts);
  return votes >= 2 && others.length === 0 && abstained.length === 0;
}
