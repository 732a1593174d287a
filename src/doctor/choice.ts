import { listed } from "../base/text.js";
import type { Config, ConfiguredTable } from "../config/parse.js";
import type { Check, SeatReport } from "./check.js";

/** Whether these are the seats that the user would want. */
export function checkChoice({ ignored, path }: Config, table: ConfiguredTable, seats: SeatReport[]): Check[] {
  const checks: Check[] = ignored ? [{ name: "repository", status: "warning", message: ignored }] : [];
  const isMissing = (seat: SeatReport): boolean =>
    seat.checks.some(({ name, status }) => name === "path" && status === "problem");
  const missing = seats.filter(isMissing).map(({ id }) => id);
  if (!table.hasDefaultSeats || missing.length === 0 || missing.length === seats.length) return checks;
  const message = `without ${listed(missing)}, no consultation of the default seats is complete`;
  const hint = path ? `List your seats under "seats" in ${path}.` : "Seat only what is installed: superbrain init";
  return [...checks, { name: "table", status: "warning", message, hint }];
}
