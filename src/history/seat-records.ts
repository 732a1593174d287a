import type { Scorecard, SeatCard } from "./index/scorecard.js";

/** One seat's results with one model. */
export interface SeatRecord {
  seat: string;
  /** Null for a seat that names no model and reports none. */
  model: string | null;
  cards: SeatCard[];
}

/**
 * A seat whose calls failed reported no model. Such a run goes to the model that it last reported when asked for
 * the same, or else the first that it reported later; otherwise no model would ever seem to fail.
 */
export function groupBySeat(oldestFirst: readonly Pick<Scorecard, "seats">[]): SeatRecord[] {
  const cards = oldestFirst.flatMap((card) => card.seats);
  const askedKey = (card: SeatCard): string => JSON.stringify([card.id, card.asked_model]);
  const reported = new Map<string, string>();
  const note = (card: SeatCard): void => {
    if (card.reported_model) reported.set(askedKey(card), card.reported_model);
  };
  [...cards].reverse().forEach(note);

  const records = new Map<string, SeatRecord>();
  for (const card of cards) {
    note(card);
    const model = reported.get(askedKey(card)) ?? card.asked_model ?? null;
    const key = JSON.stringify([card.id, model]);
    const record = records.get(key) ?? { seat: card.id, model, cards: [] };
    record.cards.push(card);
    records.set(key, record);
  }
  return [...records.values()];
}
