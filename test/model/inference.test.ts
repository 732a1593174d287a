// Real inference through both wire protocols. The model is tiny: this checks the plumbing, not the advice.
import { afterAll, beforeAll, expect, test } from "vitest";
import { sandbox } from "../support/sandbox.js";
import { startLlama } from "./server.js";

let llama;
beforeAll(async () => {
  llama = await startLlama();
});
afterAll(() => llama?.close());

function table() {
  const box = sandbox();
  const seat = (api) => ({
    kind: "api",
    id: api,
    label: api,
    api,
    model: "smollm2",
    base_url: `${llama.url}/v1`,
    max_output_tokens: 1000,
  });
  box.config([seat("openai"), seat("anthropic")], {
    limits: { seat_timeout_s: 400, total_timeout_s: 800, max_request_chars: 100_000 },
  });
  return box;
}

test("a whole consultation", async () => {
  const { json } = await table().json(["consult", "What is the capital of France?"]);
  expect(json.seats.flatMap(({ rounds }) => rounds.flatMap(({ error }) => error ?? []))).toEqual([]);
  expect(json.status).toBe("complete");
  for (const { rounds } of json.seats) {
    expect(rounds.map(({ usage }) => usage.output_tokens > 0)).toEqual([true, true]);
    expect(rounds[1].usage.input_tokens).toBeGreaterThan(rounds[0].usage.input_tokens);
  }
});

test("an agent's answer comes from the model", async () => {
  const { json } = await table().json([
    "agent",
    "What is the capital of France?",
    "--seat",
    "openai",
    "--seat",
    "anthropic",
    "--deny-tool",
    "*",
  ]);
  expect(json.results.map(({ text }) => text)).toEqual(Array(2).fill(expect.stringContaining("Paris")));
});

test("a request beyond the context window is prompt_too_large", async () => {
  const { json } = await table().json(["consult", "1 2 3 ".repeat(3000)]);
  expect(json.seats.map(({ rounds }) => rounds[0].error.code)).toEqual(["prompt_too_large", "prompt_too_large"]);
});
