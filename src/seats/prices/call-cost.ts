import type { Environment } from "../../base/host.js";
import type { TerminalEvent, TurnFacts } from "../events.js";
import { isCliSeat, type Seat } from "../seat.js";
import { findRate } from "./rate.js";
import { estimateTokens } from "./tokens.js";

export type Cost = Pick<TurnFacts, "cost_usd" | "cost_estimated">;

/** A CLI is taken to be on a subscription unless a key in its environment replaces the login. */
function isBilledByToken(seat: Seat, env: Environment): boolean {
  if (!isCliSeat(seat)) return seat.kind === "api";
  return seat.key_env?.some((name) => seat.env?.[name] ?? env[name]) ?? false;
}

export function roundCost(usd: number): number {
  return Number(usd.toFixed(8));
}

/** What a call cost. A seat's own figure is used before the price list's, since it knows about its cache. */
export async function priceCall(seat: Seat, env: Environment, prompt: string, ending: TerminalEvent): Promise<Cost> {
  const describeCost = (usd: number, isGuess: boolean | undefined): Cost => ({
    cost_usd: roundCost(usd),
    ...((isGuess || !isBilledByToken(seat, env)) && { cost_estimated: true }),
  });
  // An API seat's figure comes from its configured price already.
  if (ending.cost_usd !== undefined && (!seat.price || seat.kind === "api"))
    return describeCost(ending.cost_usd, false);

  const usage =
    ending.usage ??
    (ending.type === "completed" && {
      input_tokens: estimateTokens(prompt),
      output_tokens: estimateTokens(ending.text),
    });
  const rate = usage && (await findRate(seat, [ending.model, seat.model]));
  return usage && rate ? describeCost(rate.charge(usage), !ending.usage || rate.isBorrowed) : {};
}
