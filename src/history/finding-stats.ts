import type { SeatCard } from "./index/scorecard.js";

export interface FindingStats {
  raised: number;
  confirmed: number;
  accepted: number;
  dismissed: number;
  /** No other seat raised them. */
  alone: number;
}

/** A finding that is raised again under --again counts once. Null for a seat that has been in no review. */
export function countFindings(oldestFirst: readonly SeatCard[]): FindingStats | null {
  if (oldestFirst.every(({ findings }) => findings === undefined)) return null;
  const entries = oldestFirst.flatMap(({ findings = [] }) => findings);
  const listKeys = (test: (entry: (typeof entries)[number]) => boolean): Set<string> =>
    new Set(entries.filter((entry) => entry.raised && test(entry)).map(({ key }) => key));
  const raised = listKeys(() => true);
  const decisions = new Map(
    entries.filter(({ key, decision }) => decision && raised.has(key)).map(({ key, decision }) => [key, decision]),
  );
  const countDecisions = (wanted: string): number =>
    [...decisions.values()].filter((decision) => decision === wanted).length;
  return {
    raised: raised.size,
    confirmed: listKeys(({ confirmed }) => confirmed).size,
    accepted: countDecisions("accepted"),
    dismissed: countDecisions("dismissed"),
    alone: raised.size - listKeys(({ alone }) => !alone).size,
  };
}
