import type { SeatErrorCode } from "../../base/errors.js";
import type { Failed, TerminalEvent } from "../../seats/events.js";
import type { CliSeat } from "../../seats/schemas/cli.js";
import { failed, hasUsualHint, seatError } from "../../seats/seat-error.js";
import { GO_ON_HINT } from "../state/views.js";

const HINTS: Partial<Record<SeatErrorCode, string>> = {
  rate_limited: "Wait for the limit to reset or add credit, then send the turn again.",
  network: "Check the connection and any proxy or gateway settings, then send the turn again.",
  output_limit: "Ask for less in one turn.",
  empty_answer: "Read the thread in full to see what it did; send another turn to ask for an answer.",
  exit_failure: GO_ON_HINT,
  cancelled: GO_ON_HINT,
};

export function cancelled(message: string): Failed {
  return failed("cancelled", message, GO_ON_HINT);
}

/** The usual hints are about runs, which are resumed; a thread takes another turn instead. */
export function withThreadHint(ending: TerminalEvent, { login_hint, login_help }: CliSeat): TerminalEvent {
  if (ending.type === "completed") return ending;
  if (!hasUsualHint(ending.error)) return ending;
  const { code, message } = ending.error;
  return {
    ...ending,
    error: seatError(code, message, code === "not_logged_in" ? (login_hint ?? login_help) : HINTS[code]),
  };
}
