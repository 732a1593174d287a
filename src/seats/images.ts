import { isCliSeat, type Seat } from "./seat.js";

/** Whether a turn's images reach the seat's model. */
export function takesImages(seat: Seat): boolean {
  if (seat.kind === "api") return seat.images !== false;
  if (!isCliSeat(seat) || seat.images === false) return false;
  return seat.image_args !== undefined || (seat.block_input !== undefined && seat.prompt_transport === "stdin");
}
