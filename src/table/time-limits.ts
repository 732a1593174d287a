import { DEFAULT_LIMITS, type Limits, type Overrides } from "../config/schema.js";
import type { RunHeader } from "../runs/header.js";
import type { Seat } from "../seats/seat.js";
import { CALLS_AT_ONCE } from "./engine.js";
import type { Plan } from "./plan.js";

/** The default for a seat that is told to reason hard, and for a review. */
const LONG_TIMEOUT_S = 600;
/** Covers starting and ending programs between calls. */
const SLACK_S = 120;
const MAX_TOTAL_S = 1_000_000;

export interface Workload {
  seats: Seat[];
  chair?: Seat | undefined;
  /** How many calls a seat may have to make one after another. */
  callsInRow: number;
  /** The limit for one call, where the user set none. */
  defaultTimeoutS?: number;
}

export function measureWorkload(
  { planned_rounds, review }: Pick<RunHeader, "planned_rounds" | "review">,
  seats: Seat[],
  chair: Seat | undefined,
): Workload {
  if (!review) return { seats, chair, callsInRow: planned_rounds };
  // A thread is one conversation, which takes one call at a time.
  const atOnce = seats.some(({ kind }) => kind === "thread" || kind === "super-agents") ? 1 : CALLS_AT_ONCE;
  const callsInRow = planned_rounds * Math.ceil(review.parts.length / atOnce);
  return { seats, chair, callsInRow, defaultTimeoutS: LONG_TIMEOUT_S };
}

/** Settles every limit from the flags, the config and the defaults. Unless it is set, the total follows the seats' limits. */
export function settleLimits(
  workload: Workload,
  configured: Partial<Limits>,
  overrides: Overrides,
): Pick<Plan, "seats" | "chair" | "limits" | "warnings"> {
  const setTimeoutS = overrides.timeout_s ?? configured.seat_timeout_s;
  const seat_timeout_s = setTimeoutS ?? workload.defaultTimeoutS ?? DEFAULT_LIMITS.seat_timeout_s;
  const withTimeout = (seat: Seat): Seat => {
    // A limit given for this run holds for every seat, whatever the config gave each.
    if (overrides.timeout_s !== undefined) return { ...seat, timeout_s: undefined };
    const reasonsHard = seat.effort !== undefined && seat.effort !== "low" && seat.effort !== "medium";
    return reasonsHard && setTimeoutS === undefined ? { ...seat, timeout_s: seat.timeout_s ?? LONG_TIMEOUT_S } : seat;
  };
  const seats = workload.seats.map(withTimeout);
  const chair = workload.chair && withTimeout(workload.chair);

  const longest = Math.max(...seats.map((seat) => seat.timeout_s ?? seat_timeout_s));
  const needed = longest * workload.callsInRow + (chair ? (chair.timeout_s ?? seat_timeout_s) : 0);
  const following = Math.min(MAX_TOTAL_S, Math.max(DEFAULT_LIMITS.total_timeout_s, needed + SLACK_S));
  const total_timeout_s = overrides.total_timeout_s ?? configured.total_timeout_s ?? following;
  const tooShort = `The total limit of ${total_timeout_s} s may stop a seat before its own limit of ${longest} s a call. Set --total-timeout to ${needed} or more, or lower --timeout.`;
  return {
    seats,
    chair,
    limits: {
      seat_timeout_s,
      total_timeout_s,
      grace_s: overrides.grace_s ?? configured.grace_s,
      max_output_bytes: overrides.max_output_bytes ?? configured.max_output_bytes ?? DEFAULT_LIMITS.max_output_bytes,
      max_request_chars:
        overrides.max_request_chars ?? configured.max_request_chars ?? DEFAULT_LIMITS.max_request_chars,
      max_cost_usd: overrides.max_cost_usd ?? configured.max_cost_usd,
    },
    warnings: total_timeout_s < Math.min(needed, MAX_TOTAL_S) ? [tooShort] : [],
  };
}
