import { roundCost } from "../../seats/prices/call-cost.js";
import type { ProtocolOptions } from "../../table/run.js";

/** What one command has spent on all its lines, which share its limit on cost. */
export class BatchSpending {
  total = 0;

  /** A resumed run repeats its past entries, whose cost, `earlierUsd`, another command paid. */
  watch(earlierUsd = 0): Pick<ProtocolOptions, "onEntry" | "countSpent"> {
    let toPassOver = earlierUsd;
    return {
      onEntry: (entry) => {
        const cost = entry.type === "call_finished" ? (entry.result.cost_usd ?? 0) : 0;
        const repeated = Math.min(cost, toPassOver);
        toPassOver -= repeated;
        this.total = roundCost(this.total + cost - repeated);
      },
      countSpent: () => this.total,
    };
  }
}
