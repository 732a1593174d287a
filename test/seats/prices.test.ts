import { expect, test } from "vitest";
import { seatFromSpec } from "../../src/config/seats.js";
import { priceCall } from "../../src/seats/prices/call-cost.js";
import { guessAliasedModel } from "../../src/seats/prices/rate.js";

// Old models, whose list prices no longer move: gpt-4o is $2.50 in, $1.25 cached and $10 out for a million tokens.
const usage = { input_tokens: 100_000, output_tokens: 10_000 };
const price = { input: 1, output: 2 };
const exact = (cost_usd) => ({ cost_usd });
const estimated = (cost_usd) => ({ cost_usd, cost_estimated: true });

test.each([
  ["an API seat at its list price", "openai:gpt-4o", {}, { usage }, exact(0.35)],
  ["cached tokens", "openai:gpt-4o", {}, { usage: { ...usage, cached_input_tokens: 80_000 } }, exact(0.25)],
  [
    "a write to the cache",
    "anthropic:claude-sonnet-4-0",
    {},
    { usage: { ...usage, cache_write_tokens: 100_000 } },
    exact(0.525),
  ],
  ["a gateway", "openai:gpt-4o", { base_url: "https://llm.example/v1" }, { usage }, estimated(0.35)],
  ["a CLI on a subscription", "codex:gpt-4o", {}, { usage }, estimated(0.35)],
  ["a CLI with a key", "codex:gpt-4o", { env: { CODEX_API_KEY: "k" } }, { usage }, exact(0.35)],
  ["the model that answered", "codex:gpt-4o-mini", {}, { usage, model: "gpt-4o" }, estimated(0.35)],
  ["a provider's prefix", "opencode:openai/gpt-4o", {}, { usage }, estimated(0.35)],
  ["a CLI's own figure", "claude", {}, { usage, cost_usd: 0.07, model: "gpt-4o" }, estimated(0.07)],
  ["a configured price over both", "claude", { price }, { usage, cost_usd: 0.07, model: "gpt-4o" }, estimated(0.12)],
  [
    "a configured price for a write to the cache",
    "claude",
    { price: { ...price, cache_write: 3 } },
    { usage: { ...usage, cache_write_tokens: 100_000 } },
    estimated(0.32),
  ],
  ["no reported tokens", "openai:gpt-4o", {}, {}, estimated(0.0035)],
  ["a failure with no tokens", "openai:gpt-4o", {}, { type: "failed" }, {}],
  ["an unknown model", "codex:my-model", {}, { usage }, {}],
  ["no model", "codex", {}, { usage }, {}],
  ["a local model with a vendor's name", "ollama:deepseek-chat", {}, { usage }, {}],
])("the cost of %s", async (_, spec, fields, facts, cost) => {
  const ending = { type: "completed", text: "a".repeat(400), ...facts };
  expect(await priceCall({ ...seatFromSpec(spec), ...fields }, {}, "q".repeat(4000), ending)).toEqual(cost);
});

test("an alias of Claude Code stands for a listed model of its family", async () => {
  expect(await guessAliasedModel("opus")).toMatch(/^claude-opus-[5-9]/);
  expect(await guessAliasedModel("best")).toBeUndefined();
});
