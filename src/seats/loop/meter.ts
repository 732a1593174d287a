import { counted } from "../../base/text.js";
import type { TurnFacts, Usage } from "../events.js";
import { seatError } from "../seat-error.js";
import { Halt } from "./halt.js";
import type { ModelReply } from "./model.js";

function addUsage(total: Usage | undefined, next: Usage): Usage {
  const sum = (field: keyof Usage): number => (total?.[field] ?? 0) + (next[field] ?? 0);
  return {
    input_tokens: sum("input_tokens"),
    output_tokens: sum("output_tokens"),
    ...(sum("cached_input_tokens") > 0 && { cached_input_tokens: sum("cached_input_tokens") }),
    ...(sum("cache_write_tokens") > 0 && { cache_write_tokens: sum("cache_write_tokens") }),
    ...(sum("reasoning_tokens") > 0 && { reasoning_tokens: sum("reasoning_tokens") }),
  };
}

/** Counts a run's model calls and their cost. Sub-agents share their parent's, so they cannot get round a limit. */
export class Meter {
  readonly facts: TurnFacts = {};
  private turns = 0;
  private unpriced = false;

  constructor(
    private readonly maxTurns: number,
    private readonly maxCostUsd?: number,
  ) {}

  get turnsLeft(): number {
    return this.maxTurns - this.turns;
  }

  /** Claims the next model call, or ends the run. */
  beginTurn(): void {
    if (this.turnsLeft <= 0) {
      const message = `It had not finished after ${counted(this.maxTurns, "model call")}.`;
      throw new Halt("max_turns", seatError("output_limit", message, "Give it a narrower task, or more turns."));
    }
    const spent = this.facts.cost_usd ?? 0;
    if (this.maxCostUsd !== undefined && (this.unpriced || spent >= this.maxCostUsd)) {
      const message = this.unpriced
        ? "The service reports no token counts, so the spending limit cannot be kept."
        : `It had not finished after spending $${spent} of $${this.maxCostUsd}.`;
      throw new Halt("max_cost", seatError("output_limit", message, "Raise the spending limit, or limit the turns."));
    }
    this.turns++;
  }

  record({ model, usage, costUsd, failure }: ModelReply): void {
    if (model) this.facts.model = model;
    if (usage) this.facts.usage = addUsage(this.facts.usage, usage);
    if (costUsd !== undefined) this.facts.cost_usd = Number(((this.facts.cost_usd ?? 0) + costUsd).toFixed(8));
    else if (!failure) this.unpriced = true;
  }
}
