import type { SharedV3ProviderOptions } from "@ai-sdk/provider";
import type { ApiSeat } from "../schemas/api.js";
import type { Effort } from "../schemas/common.js";
import { type ApiProtocol, isGptFrom } from "./protocol.js";

type Options = SharedV3ProviderOptions[string];

const THINKING_BUDGETS: Record<Effort, number> = { low: 2048, medium: 8192, high: 16_384, xhigh: 24_000, max: 30_000 };
/** Claude takes an effort from version 4.6 on. Earlier ones, and other vendors' models, take a budget. */
const TAKES_EFFORT = /claude-[a-z]+-(4[.-][6-9]\b|[5-9])/;
const LACKS_XHIGH = /claude-[a-z]+-4[.-]6\b/;

/** As DeepSeek's own service names its models. Its older open ones, served elsewhere, know no `max`. */
export function isDeepSeek(model: string): boolean {
  return /^deepseek-(?:flash|pro|chat|reasoner|v[4-9])\b/.test(model);
}

/** `max` means the most that the model takes, and most services refuse the word itself. */
function findHighestEffort(model: string, protocol: ApiProtocol): Effort {
  if (isDeepSeek(model) || (protocol === "responses" && isGptFrom(model, 5, 6))) return "max";
  return isGptFrom(model, 5, 2) ? "xhigh" : "high";
}

export function buildEffortOptions({ model, effort }: ApiSeat, protocol: ApiProtocol): Options {
  if (!effort) return {};
  if (protocol !== "anthropic")
    return { reasoningEffort: effort === "max" ? findHighestEffort(model, protocol) : effort };
  if (TAKES_EFFORT.test(model)) {
    return { effort: effort === "xhigh" && LACKS_XHIGH.test(model) ? "high" : effort, thinking: { type: "adaptive" } };
  }
  return {
    thinking: { type: "enabled", budgetTokens: THINKING_BUDGETS[effort] },
    ...(isDeepSeek(model) && { effort }),
  };
}
