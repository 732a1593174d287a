import { type ApiSeat, apiSeatSchema } from "./schemas/api.js";
import { type CliSeat, cliSeatSchema } from "./schemas/cli.js";
import { type SuperAgentsSeat, superAgentsSeatSchema, type ThreadSeat, threadSeatSchema } from "./schemas/thread.js";

export const seatSchemas = {
  cli: cliSeatSchema,
  thread: threadSeatSchema,
  "super-agents": superAgentsSeatSchema,
  api: apiSeatSchema,
};
export type Seat = CliSeat | ThreadSeat | SuperAgentsSeat | ApiSeat;

export function isCliSeat(seat: Seat): seat is CliSeat {
  return seat.kind === undefined || seat.kind === "cli";
}
