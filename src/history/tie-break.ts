import type { Host } from "../base/host.js";
import type { Audit } from "../runs/audit.js";
import { withIndex } from "./index/open.js";
import { buildSeatCard, type Scorecard, type SeatCard } from "./index/scorecard.js";
import { selectGradedScorecards } from "./index/track-record.js";
import { rounded, scoreRuns } from "./score.js";
import { groupBySeat } from "./seat-records.js";

/** Enough to tell seats apart, and a bound on the work. */
export const RUNS_WEIGHED = 1000;
/** An answer is waiting, so an index that is far behind or locked gets no longer than this. */
const INDEX_BUDGET_MS = 3000;

/**
 * Each seat's accuracy with the model that it has now, or undefined if none has a record. One right and one wrong
 * answer are added to every record: a newcomer weighs 0.5, and one lucky answer does not outrank nine of ten.
 */
export function computeWeights(earlier: readonly Scorecard[], seats: SeatCard[]): Record<string, number> | undefined {
  const records = groupBySeat([...earlier, { seats }]);
  const accuracies = seats.map((seat) => {
    const own = records.find(({ cards }) => cards.at(-1) === seat)?.cards.slice(0, -1) ?? [];
    return { id: seat.id, ...scoreRuns(own.map((card) => card.grades)).accuracy };
  });
  if (accuracies.every(({ graded }) => graded === 0)) return undefined;
  return Object.fromEntries(accuracies.map(({ id, right, graded }) => [id, rounded((right + 1) / (graded + 2))]));
}

export async function loadWeights(audit: Audit, host: Host): Promise<Record<string, number> | undefined> {
  const seats = audit.seats.map((seat) => buildSeatCard(seat, audit));
  const ids = seats.map(({ id }) => id);
  const cards = await withIndex(host, (db) => selectGradedScorecards(db, host, ids, RUNS_WEIGHED), {
    budgetMs: INDEX_BUDGET_MS,
  });
  // A resumed run may have its right answer on record already.
  return computeWeights(
    cards.filter(({ id }) => id !== audit.id),
    seats,
  );
}
