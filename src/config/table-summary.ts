import type { Seat } from "../seats/seat.js";
import type { Config, ConfiguredTable } from "./parse.js";

type SeatSummary = Pick<Seat, "id" | "model" | "effort">;

export interface TableSummary extends Pick<ConfiguredTable, "rounds" | "blind" | "quorum" | "limits"> {
  /** Null for the table that is asked when none is named. */
  name: string | null;
  seats: SeatSummary[];
  chair?: SeatSummary | undefined;
}

function summarizeSeat({ id, model, effort }: Seat): SeatSummary {
  return { id, model, effort };
}

/** The default table first. */
export function summarizeTables(config: Config): TableSummary[] {
  return [[null, config] as const, ...(config.tables ?? [])].map(
    ([name, { seats, chair, rounds, blind, quorum, limits }]) => ({
      name,
      seats: seats.map(summarizeSeat),
      chair: chair && summarizeSeat(chair),
      ...{ rounds, blind, quorum, limits },
    }),
  );
}

function describeSeat({ id, model, effort }: SeatSummary): string {
  const details = [model, effort].filter((detail) => detail && !id.includes(`-${detail}`));
  return details.length > 0 ? `${id} (${details.join(", ")})` : id;
}

export function describeTable({ seats, chair, rounds, blind }: TableSummary): string {
  return [
    seats.map(describeSeat).join(", "),
    chair && `chair ${chair.id}`,
    rounds && `rounds ${rounds}`,
    blind && "blind",
  ]
    .filter(Boolean)
    .join("; ");
}
