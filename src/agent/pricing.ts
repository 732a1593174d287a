import { UsageError } from "../base/errors.js";
import type { TerminalEvent } from "../seats/events.js";
import type { Model } from "../seats/loop/model.js";
import { type Cost, priceCall } from "../seats/prices/call-cost.js";
import { findRate } from "../seats/prices/rate.js";
import type { ApiSeat } from "../seats/schemas/api.js";
import type { Profile } from "./profile.js";

export async function refuseUnpricedLimit({ runtime: { seat }, options }: Profile): Promise<void> {
  if (seat.kind !== "api" || options.maxCostUsd === undefined || (await findRate(seat, [seat.model]))) return;
  throw new UsageError(
    "bad_usage",
    `A spending limit needs a price, and ${seat.label} has none.`,
    'Give the seat one in dollars for a million tokens, such as "price": {"input": 3, "output": 15}.',
  );
}

/** Prices each reply as it comes: a spending limit needs that, and a run's total would pass for one long prompt. */
export function withListPrices(model: Model, seat: ApiSeat): { model: Model; isEstimate(): boolean } {
  let isEstimate = false;
  const ask: Model["ask"] = async (request, signal, emit) => {
    const reply = await model.ask(request, signal, emit);
    if (!reply.usage || reply.costUsd !== undefined) return reply;
    try {
      const rate = await findRate(seat, [reply.model, seat.model]);
      if (rate?.isBorrowed) isEstimate = true;
      return { ...reply, costUsd: rate?.charge(reply.usage) };
    } catch {
      // A fault in the price list only leaves the cost unknown.
      return reply;
    }
  };
  return { model: { contextTokens: model.contextTokens, ask }, isEstimate: () => isEstimate };
}

/** Without counts there is no cost: the task and the answer say nothing of what an agent read on the way. */
export async function priceRun({ runtime, host }: Profile, ending: TerminalEvent): Promise<Cost> {
  if (!ending.usage && ending.cost_usd === undefined) return {};
  return priceCall(runtime.seat, host.env, "", ending).catch(() => ({}));
}
