import { expect, test } from "vitest";
import { checkPromptWasRead } from "../../../src/seats/loop/cut-prompt.js";

const fill = (unit) => unit.repeat(36_000).slice(0, 36_000);
const english = fill("The lock is held while the request waits. ");
const chinese = fill("库存以数据库为准，缓存只用于过滤流量。");
const check = (text, input_tokens, cached_input_tokens) =>
  checkPromptWasRead({ role: "user", text }, { input_tokens, cached_input_tokens, output_tokens: 9 });

test.each([
  ["English", english, 2050, 0],
  ["English, at a larger context", english, 4096, 0],
  ["a cut prompt that was cached", english, 2050, 2049],
  ["Chinese, at a count that would be whole for English", chinese, 8192, 0],
])("warns of %s", (_, text, input, cached) => {
  expect(check(text, input, cached)).toMatch(/36,000 characters.*OLLAMA_CONTEXT_LENGTH/);
});

test.each([
  ["English", english, 7700, 0],
  ["Chinese", chinese, 19_000, 0],
  ["padding, which takes few tokens", fill(`a${" ".repeat(40)}${"-".repeat(40)}\n`), 1500, 0],
  ["cached tokens that are counted apart", english, 700, 7000],
  ["cached tokens that are not counted at all", english, 12, 0],
])("accepts %s", (_, text, input, cached) => expect(check(text, input, cached)).toBeUndefined());
