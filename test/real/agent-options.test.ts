// What an agent asks of the real Claude Code and Codex beyond a plain task.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createAgent, readConversation, runAll, threads } from "../../dist/index.js";
import { eventsOf } from "../agent/rig.js";
import { sandbox } from "./harness.js";
import { senderOf } from "./sandbox.js";
import { TOOLS } from "./tool-calls.js";

const STRICT = {
  type: "object",
  properties: { count: { type: "number" } },
  required: ["count"],
  additionalProperties: false,
};
const COUNT = '{"count":3}';
const structured = (input) => ({ toolCalls: [{ name: "StructuredOutput", input }] });
const agentIn = (box, seat, options = {}) => createAgent({ seat, cwd: box.project, env: box.env, ...options });
const searches = ({ tools }) => tools.some((name) => /^web_?search$/i.test(name));

test("both take a schema natively, a system prompt and web search, and remember", async () => {
  const box = await sandbox((request) => (senderOf(request) === "claude" ? structured({ count: 3 }) : COUNT));
  const options = { systemPrompt: "You count sheep.", webSearch: true, remember: true };
  const agents = ["claude", "codex:gpt-5.5"].map((seat) => agentIn(box, seat, options));
  const output_schema = { $schema: "https://json-schema.org/draft/2020-12/schema", ...STRICT };
  const results = await runAll(agents, { instruction: "WORD-ONE", output_schema });
  expect(results).toMatchObject([{ output: { count: 3 } }, { output: { count: 3 } }]);
  const [[claude], [codex]] = ["claude", "codex"].map(box.requestsFrom);
  expect(claude.body.tools.find(({ name }) => name === "StructuredOutput").input_schema).toEqual(STRICT);
  expect(codex.body.text.format).toMatchObject({ strict: true, schema: STRICT });
  expect([claude, codex].map(searches)).toEqual([true, true]);
  for (const { system } of [claude, codex]) expect(system).toContain("You count sheep.");
  expect(claude.body.system.at(-1).text).toBe("You count sheep.");
  expect(codex.system).not.toContain("You are Codex");

  box.service.respond = () => "Plain.";
  expect(await runAll(agents, "WORD-TWO")).toMatchObject([{ text: "Plain." }, { text: "Plain." }]);
  for (const request of box.service.requests.slice(-2)) expect(request.raw).toMatch(/WORD-ONE.*WORD-TWO/);
  for (const { conversation_id } of results) {
    const { messages } = await readConversation(conversation_id, { env: box.env });
    expect(messages.slice(1).map(({ text }) => text)).toEqual([COUNT, "WORD-TWO", "Plain."]);
  }
});

test("a schema that a CLI or its service refuses goes by the prompt, and search is off unless asked for", async () => {
  const error = { message: "Invalid schema for response_format 'codex_output_schema'", code: "invalid_json_schema" };
  const box = await sandbox(({ body }) => (body.text?.format ? { status: 400, body: { error } } : COUNT));
  const agents = ["claude", "codex:gpt-5.5"].map((seat) => agentIn(box, seat));
  const running = runAll(agents, { instruction: "WORD-ONE", output_schema: { ...STRICT, "x-unit": "sheep" } });
  const notices = (await eventsOf(running)).filter(({ message }) => message?.includes("refused the schema"));
  expect(await running).toMatchObject([{ output: { count: 3 } }, { output: { count: 3 } }]);
  expect(notices).toHaveLength(2);
  expect(box.requestsFrom("codex").map(({ raw }) => raw.match(/WORD-ONE/g).length)).toEqual([1, 1]);
  expect(box.service.requests.some(searches)).toBe(false);
});

test("Claude's answer counts when it ignores the output tool, and is invalid when it never fits", async () => {
  const box = await sandbox(() => COUNT);
  const run = () => agentIn(box, "claude").run({ instruction: "Count.", output_schema: STRICT });
  expect(await run()).toMatchObject({ text: COUNT, output: { count: 3 } });
  box.service.respond = () => structured({ count: "many" });
  expect(await run()).toMatchObject({
    ok: false,
    stop_reason: "invalid_output",
    error: { message: expect.stringContaining("must be number"), hint: expect.stringContaining("--resume") },
  });
});

test("Claude runs the named commands and no other, whatever the user's settings allow", async () => {
  const named = (command, ...args) => ({ name: "mcp__sb_tools__RunCommand", input: { command, args } });
  const calls = [named("sh test.sh", "unit tests"), named("touch", "other"), TOOLS.claude.run("touch other")];
  const box = await sandbox(({ toolResults: { length } }) =>
    calls[length] ? { toolCalls: [calls[length]] } : "Done.",
  );
  box.write(".claude/settings.json", { permissions: { allow: ["Bash"] } });
  box.write(join(box.project, "test.sh"), 'echo "passed: $1, key: [$ANTHROPIC_API_KEY]"');
  const flags = ["--seat", "claude", "--policy", "workspace-write", "--allow-command", "sh test.sh *"];
  const { stdout, stderr } = await box.superbrain(["agent", "Test.", ...flags]);
  expect([stdout, stderr]).toEqual(["Done.", expect.stringContaining("$ sh test.sh unit tests (exit 0)")]);
  expect(box.service.requests.at(-1).toolResults[0].text).toContain("passed: unit tests, key: []");
  expect(existsSync(join(box.project, "other"))).toBe(false);
});

test("the library holds a thread on each", async () => {
  const box = await sandbox(() => "Heard.");
  const here = { cwd: box.project, env: box.env };
  try {
    for (const backend of ["claude", "codex"]) await threads.start(backend, "Hello.", { ...here, backend });
    for (const name of ["claude", "codex"]) expect((await threads.wait(name, here)).turn.text).toBe("Heard.");
  } finally {
    await threads.shutdown(here);
  }
});

test("Claude may use its search without an approval", async () => {
  const search = { toolCalls: [{ name: "WebSearch", input: { query: "sheep" } }] };
  // Claude Code searches by a request of its own, which has none of the agent's tools.
  const box = await sandbox(({ tools, toolResults }) =>
    !tools.includes("Read") ? "FOUND" : toolResults.length ? "Done." : search,
  );
  const events = await eventsOf(agentIn(box, "claude", { webSearch: true }).run("Search."));
  expect(events).toContainEqual(expect.objectContaining({ is_error: false, output: expect.stringContaining("FOUND") }));
});
