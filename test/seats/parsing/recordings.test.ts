import { existsSync, readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { OUTPUT_FORMATS } from "../../../src/seats/schemas/cli.js";
import { createCodexParser } from "../../../src/seats/vendors/codex/parser.js";
import { read } from "./read.js";

const FORMAT_OF = { claude: "claude-json", qoderclicn: "claude-json", codex: "codex-jsonl", kimi: "kimi-jsonl" };

function recording(name) {
  const part = (extension) => {
    const path = new URL(`../../fixtures/transcripts/${name}.${extension}`, import.meta.url);
    return existsSync(path) ? readFileSync(path) : Buffer.alloc(0);
  };
  const end = { code: JSON.parse(part("json").toString()).exit_code, stderr: part("stderr").toString() };
  return { format: FORMAT_OF[name.split("/")[0]] ?? "text", stdout: part("stdout"), end };
}

function replay(name, format?) {
  const recorded = recording(name);
  return read(format ?? recorded.format, [recorded.stdout], recorded.end);
}

const ANSWERS = [
  ["claude/success", "The answer is 42."],
  ["claude/format-json", "The answer is 42."],
  ["claude/format-json-verbose", "The answer is 42."],
  ["claude/old-recommended", "The answer is 42."],
  ["claude/commentary-tool-final", "The answer is 42."],
  ["claude/several-messages", "Let me think about it.\n\nFinal: 42."],
  ["claude/max-tokens-then-ok", "First half, cutsecond half."],
  ["codex/success", "The answer is 42."],
  ["codex/old-nested", "The answer is 42."],
  ["codex/several-messages", "Final: 42."],
  ["codex/command-execution", "The answer is 42."],
  ["codex/dropped-then-ok", "The answer is 42."],
  ["kimi/success", "Use SQLite."],
  ["kimi/tool-disabled", "Final answer after the tool."],
  ["kimi/dropped-once", "Use SQLite."],
  ["gemini/success", "Use SQLite."],
  ["qwen/success-text", "Use SQLite."],
  ["qwen/success", "Use SQLite.", "claude-json"],
  ["opencode/success", "Use SQLite."],
];

test.each(ANSWERS)("%s is an answer", async (name, text, format) => {
  expect(await replay(name, format)).toMatchObject({ type: "completed", text });
});

test.each([
  ["claude/not-logged-in", "not_logged_in", "Please run /login"],
  ["claude/http-401", "not_logged_in", "invalid api key"],
  ["claude/http-429-noretry-json", "rate_limited", "Rate limit"],
  ["claude/http-500-noretry-json", "provider_error", "500"],
  ["claude/http-529", "provider_error", "Overloaded"],
  ["claude/connection-refused", "network", "ECONNREFUSED"],
  ["claude/dropped-mid-stream-noretry-json", "network", "Connection"],
  ["claude/max-tokens", "provider_error", "output token maximum"],
  ["claude/empty-answer", "empty_answer", "empty"],
  ["claude/prompt-leading-slash", "empty_answer", "/cost isn't available"],
  ["claude/refusal", "provider_error", "safeguards"],
  ["claude/resume-missing", "provider_error", "No conversation found"],
  ["claude/unknown-flag", "exit_failure", "unknown option"],
  ["claude/unknown-model", "provider_error", "no-such-model"],
  ["codex/http-401", "not_logged_in", "401"],
  ["codex/no-key-custom-provider", "not_logged_in", "MOCK_KEY"],
  ["codex/http-429", "rate_limited", "429"],
  ["codex/usage-limit", "rate_limited", "try again at 1:44 PM"],
  ["codex/http-500-noretry", "provider_error", "high demand"],
  ["codex/connection-refused-bounded", "network", "Connection failed"],
  ["codex/dropped-mid-stream-noretry", "network", "disconnected"],
  ["codex/max-tokens", "provider_error", "max_output_tokens"],
  ["codex/empty-answer", "empty_answer", "empty"],
  ["codex/unknown-config-key", "exit_failure", "unknown configuration field"],
  ["codex/unknown-flag", "exit_failure", "unexpected argument"],
  ["codex/unknown-model", "provider_error", "no-such-model"],
  ["codex/host-sandbox-net-on-seat-codex", "exit_failure", "Read-only file system"],
  ["kimi/not-logged-in", "not_logged_in", "No model configured"],
  ["kimi/401", "not_logged_in", "401"],
  ["kimi/429", "rate_limited", "429"],
  ["kimi/500-two-attempts", "provider_error", "500"],
  ["kimi/dropped", "network", "connection_error"],
  ["kimi/empty", "empty_answer", "empty response"],
  ["kimi/unknown-flag", "exit_failure", "--bogus"],
  ["qoderclicn/not-logged-in", "not_logged_in", "/login"],
  ["qoderclicn/text-not-logged-in", "not_logged_in", "/login", "text"],
  ["qoderclicn/empty-stdin", "exit_failure", "42"],
  ["gemini/not-logged-in", "not_logged_in", "Auth method"],
  ["gemini/401", "not_logged_in", "Invalid Authentication"],
  ["gemini/429", "rate_limited", "Rate limit"],
  ["gemini/500", "provider_error", "Internal server error"],
  ["gemini/dropped", "network", "terminated"],
  ["gemini/empty", "empty_answer", "empty response"],
  ["gemini/unknown-flag", "exit_failure", "Unknown argument"],
  ["qwen/not-logged-in-text", "not_logged_in", "auth type"],
  ["qwen/401-text", "not_logged_in", "401"],
  ["qwen/dropped-text", "network", "terminated"],
  ["qwen/empty-text", "empty_answer", "empty response"],
  ["qwen/401", "not_logged_in", "401", "claude-json"],
  ["qwen/dropped", "network", "terminated", "claude-json"],
  ["opencode/401", "not_logged_in", "Invalid Authentication"],
  ["opencode/429", "rate_limited", "Rate limit"],
  ["opencode/500", "provider_error", "Internal server error"],
  ["opencode/empty", "empty_answer", "without printing"],
])("%s is %s", async (name, code, reason, format) => {
  expect(await replay(name, format)).toMatchObject({
    type: "failed",
    error: { code, message: expect.stringContaining(reason) },
  });
});

test.each(["claude/cjk", "codex/cjk", "kimi/cjk"])("%s keeps its Chinese intact, byte by byte", async (name) => {
  const { format, stdout, end } = recording(name);
  const { text } = await read(
    format,
    [...stdout].map((byte) => Buffer.of(byte)),
    end,
  );
  expect(text).toMatch(/\p{Script=Han}/u);
  expect(text).not.toContain("\ufffd");
  expect(text).toBe((await replay(name)).text);
});

test("the model, usage and cost are read where they are reported", async () => {
  const usage = { input_tokens: 20, output_tokens: 7 };
  expect(await replay("claude/success")).toMatchObject({
    model: "claude-opus-5-6",
    usage,
    cost_usd: expect.closeTo(0.00022, 8),
  });
  expect(await replay("codex/success")).toMatchObject({ usage });
});

test.each([
  ["codex/max-tokens", "Part 1 cut"],
  ["kimi/dropped", "The first half of the ans"],
  ["gemini/dropped", "The first half of the ans"],
])("%s keeps what was written before the failure", async (name, text) => {
  expect((await replay(name)).partial_text).toBe(text);
});

test("the outcome does not depend on how the bytes are chunked", async () => {
  const cuts = fc.array(fc.nat(), { maxLength: 30 });
  const property = fc.asyncProperty(fc.constantFrom(...ANSWERS), cuts, async ([name, , given], positions) => {
    const { format, stdout, end } = recording(name);
    const edges = [0, ...positions.map((position) => position % stdout.length).sort((a, b) => a - b), stdout.length];
    const chunks = edges.slice(1).map((edge, index) => stdout.subarray(edges[index], edge));
    expect(await read(given ?? format, chunks, end)).toEqual(await replay(name, given));
  });
  await fc.assert(property, { seed: 1, numRuns: 150 });
});

test("a stream cut before its result is never a success", async () => {
  const property = fc.asyncProperty(
    fc.constantFrom("claude/max-tokens-then-ok", "codex/several-messages"),
    fc.nat(),
    async (name, position) => {
      const { format, stdout } = recording(name);
      expect((await read(format, [stdout.subarray(0, position % (stdout.length - 2))])).type).toBe("failed");
    },
  );
  await fc.assert(property, { seed: 2, numRuns: 150 });
});

test("no output makes a parser throw, or gives an empty success", async () => {
  const type = fc.constantFrom(
    "result",
    "assistant",
    "user",
    "system",
    "item.completed",
    "turn.completed",
    "turn.failed",
    "error",
  );
  const junk = fc.jsonValue({ maxDepth: 2 });
  const fields = Object.fromEntries(
    ["message", "result", "item", "content", "usage", "error", "errors", "tool_calls"].map((key) => [key, junk]),
  );
  const event = fc.record(
    { type, role: fc.constantFrom("assistant", "tool", "meta"), ...fields },
    { requiredKeys: [] },
  );
  const line = fc.oneof(
    fc.string({ unit: "binary" }),
    fc.oneof(junk, event, fc.array(event)).map((value) => JSON.stringify(value)),
  );
  const property = fc.asyncProperty(
    fc.constantFrom(...OUTPUT_FORMATS),
    fc.array(line),
    fc.nat(1),
    async (format, lines, code) => {
      const outcome = await read(format, [Buffer.from(lines.join("\n"))], { code });
      expect(outcome.type === "completed" ? outcome.text : outcome.error.message).toMatch(/\S/);
    },
  );
  await fc.assert(property, { seed: 3, numRuns: 400 });
});

test("a one-shot Codex seat's use of any tool is on record", () => {
  const event = { type: "item.completed", item: { id: "1", type: "file_change" } };
  expect(createCodexParser().accept(event)).toMatchObject([{ type: "tool_call", name: "file_change" }]);
});
