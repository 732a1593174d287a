import type { SeatErrorCode } from "../base/errors.js";
import type { Failed, SeatError } from "./events.js";

const HINTS: Record<SeatErrorCode, string> = {
  not_installed: "Install it, or set the seat's executable to its full path. superbrain doctor checks both.",
  not_logged_in: "Log in again or replace the key, then check with: superbrain doctor --live",
  rate_limited: "Wait for the limit to reset or add credit, then resume the run; or seat another model with --seat.",
  network: "Check the connection and any proxy or gateway settings, then resume the run.",
  provider_error: "Its own message is all that is known. superbrain doctor --live shows whether the seat works at all.",
  timeout: "Raise --timeout or limits.seat_timeout_s.",
  output_limit: "Raise --max-output-bytes or limits.max_output_bytes if the output is genuine.",
  prompt_too_large: "Send less material, or choose a model that takes more.",
  empty_answer: "Resume the run to ask again; superbrain doctor --live shows whether the seat works at all.",
  unparseable: "Check the seat's args and output_format against its raw output, in the run's raw/ folder.",
  exit_failure: "Run superbrain doctor --live, and read the seat's output in the run's raw/ folder.",
  cancelled: "Resume the run to make the missing calls.",
};

export function seatError(code: SeatErrorCode, message: string, hint: string = HINTS[code]): SeatError {
  return { code, message, hint };
}

/** Whether the hint is only the code's usual one, which a caller who knows more may replace. */
export function hasUsualHint({ code, hint }: SeatError): boolean {
  return hint === HINTS[code];
}

export function failed(code: SeatErrorCode, message: string, hint?: string): Failed {
  return { type: "failed", error: seatError(code, message, hint) };
}
