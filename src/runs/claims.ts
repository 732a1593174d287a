/** One seat's judgement of one claim: a finding about a change, or a point that advice rests on. */
export interface Judgement {
  id: string;
  same_as?: string | undefined;
}

/** The sets of ids that the pairs connect, in the order of `ids`. */
function connect(ids: readonly string[], pairs: readonly (readonly [string, string])[]): Map<string, Set<string>> {
  const sets = new Map(ids.map((id) => [id, new Set([id])]));
  for (const [one, other] of pairs) {
    const [kept, joined] = [sets.get(one), sets.get(other)];
    if (!kept || !joined || kept === joined) continue;
    for (const id of joined) sets.set(id, kept.add(id));
  }
  return sets;
}

/**
 * Groups the claims that most of the seats which judged both call the same. `ballots` holds each seat's judgements.
 * Seats name different members of one group, so a seat that links A to B and B to C has linked A to C.
 */
export function groupSameClaims(ids: readonly string[], ballots: readonly (readonly Judgement[])[]): string[][] {
  const views = ballots.map((ballot) => {
    const links = ballot.flatMap(({ id, same_as }): [string, string][] => (same_as ? [[id, same_as]] : []));
    return { judged: new Set([...ballot.map(({ id }) => id), ...links.flat()]), sets: connect(ids, links) };
  });
  const proposed = views.flatMap(({ sets }) =>
    [...sets].flatMap(([id, set]) => [...set].filter((other) => other > id).map((other) => [id, other] as const)),
  );
  const agreed = proposed.filter(([one, other]) => {
    const judges = views.filter(({ judged }) => judged.has(one) && judged.has(other));
    return judges.filter(({ sets }) => sets.get(one)?.has(other)).length * 2 > judges.length;
  });
  return [...new Set(connect(ids, agreed).values())].map((set) => ids.filter((id) => set.has(id)));
}
