// What a seat will charge, as far as that can be known before it is asked.
import type { Host } from "../base/host.js";
import type { AuditSeat } from "../runs/audit.js";
import { runFolder } from "../runs/paths.js";
import { listRunIds } from "../runs/run-id.js";
import { findRate, guessAliasedModel, type Rate } from "../seats/prices/rate.js";
import { isCliSeat, type Seat } from "../seats/seat.js";

const RECENT_RUNS = 10;

/** Newest first. A run that cannot be read is passed over, since it would only have improved a guess. */
async function listRecentSeats(host: Host): Promise<AuditSeat[]> {
  const { readRun } = await import("../runs/run-reader.js");
  const readSeats = (id: string): AuditSeat[] => {
    try {
      const { audit } = readRun(runFolder(host, id));
      return audit.scripted ? [] : audit.seats;
    } catch {
      return [];
    }
  };
  return listRunIds(host).slice(-RECENT_RUNS).reverse().flatMap(readSeats);
}

/** A seat that names no model, or an alias, is priced as the model that it last reported. */
export async function predictRates(seats: readonly Seat[], host: Host): Promise<(Rate | undefined)[]> {
  let recent: Promise<AuditSeat[]> | undefined;
  const predictRate = async (seat: Seat): Promise<Rate | undefined> => {
    const named = await findRate(seat, [seat.model]);
    if (named) return named;
    recent ??= listRecentSeats(host);
    const reported = (await recent)
      .filter(({ id, model }) => id === seat.id && model === seat.model)
      .flatMap(({ rounds }) => rounds.flatMap(({ ok, model }) => (ok && model) || []))[0];
    const alias = isCliSeat(seat) && seat.vendor === "claude" ? seat.model : undefined;
    return findRate(seat, [reported ?? (alias && (await guessAliasedModel(alias)))]);
  };
  return Promise.all(seats.map(predictRate));
}
