import { UsageError } from "../base/errors.js";
import { OPTIONS, wordHint } from "../base/hint.js";
import type { Host } from "../base/host.js";
import { dollars, listed } from "../base/text.js";
import { isCliSeat } from "../seats/seat.js";
import type { Plan } from "../table/plan.js";
import { type Estimate, estimateRuns } from "./table-estimate.js";

/** Refuses work whose input alone would pass the limit on cost. Returns a warning about seats that it cannot count. */
export function checkEstimate({ limits, seats, chair }: Plan, estimate: Estimate): string[] {
  const limit = limits.max_cost_usd;
  if (limit === undefined) return [];
  const input = estimate.request_cost_usd ?? 0;
  if (input > limit) {
    throw new UsageError(
      "refused",
      `The input alone would cost about ${dollars(input)}, and the limit is $${limit}, so nothing was sent.`,
      wordHint`Send less, choose cheaper seats, or raise ${OPTIONS.maxCost}. With the replies, expect about ${dollars(estimate.cost_usd ?? 0)}.`,
    );
  }
  const reportsCost = (id: string): boolean =>
    [...seats, chair].some((seat) => seat?.id === id && isCliSeat(seat) && seat.output_format === "claude-json");
  const unpriced = estimate.seats.filter(({ cost_usd }) => cost_usd === null);
  const listLabels = (reporting: boolean): string[] => [
    ...new Set(unpriced.filter(({ id }) => reportsCost(id) === reporting).map(({ label }) => label)),
  ];
  const [late, never] = [listLabels(true), listLabels(false)];
  return [
    ...(never.length > 0
      ? [
          `--max-cost cannot count ${listed(never, "or")}: no price is known. Give the seat a known model, or a "price".`,
        ]
      : []),
    ...(late.length > 0 ? [`--max-cost counts ${listed(late)} only once a call has reported its cost.`] : []),
  ];
}

/** The plan, if it has no limit on cost or can keep to it. `listPrompts` gives round 1's prompt for each part. */
export async function checkBudget(plan: Plan, listPrompts: () => string[], host: Host): Promise<Plan> {
  if (plan.limits.max_cost_usd === undefined) return plan;
  const estimate = await estimateRuns(plan, [{ plan, prompts: listPrompts() }], host);
  return { ...plan, warnings: [...(plan.warnings ?? []), ...checkEstimate(plan, estimate)] };
}
