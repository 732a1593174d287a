import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readConfig } from "../../src/config/config.js";
import { chooseBackend } from "../../src/threads/choice.js";
import { threadBox } from "./thread-box.js";

function choose(asked, env = {}, box = threadBox()) {
  const config = { ...readConfig(undefined, box.host), models: { "glm-*": "opencode", "gpt-oss": "qwen" } };
  const { backend, model } = chooseBackend(asked, config, { ...box.host, env: { ...box.env, ...env } });
  return [backend.name, model];
}

test.each([
  ["opus", "claude", "opus"],
  ["Claude Sonnet", "claude", "sonnet"],
  ["anthropic/claude-fable-5", "claude", "claude-fable-5"],
  ["sonnet[1m]", "claude", "sonnet[1m]"],
  ["GPT_5.5", "codex", "gpt-5.5"],
  ["openai-sol", "codex", "sol"],
  ["o3", "codex", "o3"],
  ["gemini-2.5-pro", "gemini", "gemini-2.5-pro"],
  ["kimi-code/kimi-for-coding", "kimi", "kimi-code/kimi-for-coding"],
  ["glm-4.6", "opencode", "glm-4.6"],
  ["gpt-oss", "qwen", "gpt-oss"],
])("%s runs on %s as %s", (name, backend, model) => {
  expect(choose({ model: name })).toEqual([backend, model]);
});

test("the caller's own model is used where it fits", () => {
  expect(choose({}, { AGENT_MODEL: "opus" })).toEqual(["claude", "opus"]);
  expect(choose({ backend: "codex" }, { AGENT_MODEL: "opus" })).toEqual(["codex", undefined]);
  expect(choose({}, { AGENT_MODEL: "unheard-of" })).toEqual(["codex", undefined]);
  expect(choose({ model: "haiku" }, { AGENT_MODEL: "gpt-5.5" })).toEqual(["claude", "haiku"]);
});

test("with nothing to go by, a program that is installed is used", () => {
  const box = threadBox();
  rmSync(join(box.bin, "codex"));
  expect(choose({}, {}, box)).toEqual(["claude", undefined]);
});

test("a program that serves many vendors takes their models by its own names", () => {
  expect(choose({ backend: "opencode", model: "openai/gpt-5.5" })).toEqual(["opencode", "openai/gpt-5.5"]);
});

test.each([
  [{ settings: { model: "sonet" } }, /Did you mean sonnet/],
  [{ backend: "claude", settings: { model: "opsu" } }, /Did you mean opus/],
  [{ backend: "codex", settings: { model: "opus" } }, /Use the backend claude/],
  [{ backend: "kimi", settings: { model: "gpt-5.5" } }, /Use the backend codex/],
  [{ backend: "kimi", settings: { model: "--yolo" } }, /no leading dash/],
  [{ backend: "cladue" }, /Did you mean "claude"/],
  [{ backend: "constructor" }, /Use one of/],
  [{ backend: "gemini" }, /npm install/],
  [{ backend: "gemini", settings: { effort: "high" } }, /no setting for effort/],
  [{ backend: "qoderclicn", settings: { sandbox: "workspace-write" } }, /Use read-only/],
  [{ backend: "claude", endpoint: "unix://" }, /Only codex/],
  [{ endpoint: "ws://user:password@127.0.0.1:1" }, /without a password/],
  [{ cwd: "missing" }, /existing folder/],
  [{ name: "last" }, /latest thread/],
  [{ name: "a\u001b[31m" }, /one line/],
  [{ prompt: " " }, /Say what/],
])("%j is refused before anything starts", async (options, advice) => {
  const box = threadBox();
  const error = await box.start("t", undefined, "hello", options).catch((refusal) => refusal);
  expect(`${error.name} ${error.message} ${error.hint}`).toMatch(new RegExp(`^UsageError .*${advice.source}`));
  expect(existsSync(box.state)).toBe(false);
});
