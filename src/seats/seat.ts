import type { SeatFields } from "./presets.js";
import { type ApiSeat, apiSeatSchema } from "./schemas/api.js";
import { type CliSeat, cliSeatSchema } from "./schemas/cli.js";
import { type SuperAgentsSeat, superAgentsSeatSchema, type ThreadSeat, threadSeatSchema } from "./schemas/thread.js";

export const seatSchemas = {
  cli: cliSeatSchema,
  thread: threadSeatSchema,
  "super-agents": superAgentsSeatSchema,
  api: apiSeatSchema,
};

/**
 * The key of the fields that a seat's hash covers: what the user wrote, on top of `readPresetForHash`. It is a symbol
 * so that it survives a copy of the seat, and stays out of its JSON.
 */
export const HASHED_FIELDS = Symbol("hashed fields");
export type Seat = (CliSeat | ThreadSeat | SuperAgentsSeat | ApiSeat) & { [HASHED_FIELDS]?: SeatFields };

export function isCliSeat(seat: Seat): seat is CliSeat {
  return seat.kind === undefined || seat.kind === "cli";
}
