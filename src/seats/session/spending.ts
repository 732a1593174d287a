import type { TurnFacts } from "../events.js";

function sum(first: number | undefined, second: number | undefined): number | undefined {
  return first === undefined && second === undefined ? undefined : Number(((first ?? 0) + (second ?? 0)).toFixed(8));
}

/** A corrected turn ends with its last reply, but has paid for the earlier ones too. */
export function addSpending<Facts extends TurnFacts>(ending: Facts, earlier: TurnFacts | undefined): Facts {
  const [now, before] = [ending.usage, earlier?.usage];
  const usage = now &&
    before && {
      input_tokens: now.input_tokens + before.input_tokens,
      output_tokens: now.output_tokens + before.output_tokens,
      cached_input_tokens: sum(now.cached_input_tokens, before.cached_input_tokens),
      reasoning_tokens: sum(now.reasoning_tokens, before.reasoning_tokens),
    };
  return { ...ending, usage: usage ?? now ?? before, cost_usd: sum(ending.cost_usd, earlier?.cost_usd) };
}
