import { existsSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { createAgent, defineTool, readConversation } from "../../dist/index.js";
import { chooseSeat } from "../../src/agent/model-seat.js";
import { packagePath } from "../../src/base/package.js";
import { adaptSchema as adaptForClaude } from "../../src/seats/vendors/claude/agent.js";
import { adaptSchema as adaptForCodex } from "../../src/seats/vendors/codex/agent.js";
import { createRepository } from "../review/repository.js";
import { drawPng } from "../support/images.js";
import { calling, eventsOf, inTurn, KEY, rig } from "./rig.js";

describe("a tool from a JSON Schema", () => {
  const define = (inputSchema) => defineTool({ name: "double", description: "", inputSchema, run: ({ n }) => n * 2 });

  test("is offered as written, and gets only arguments that satisfy it", async () => {
    const { use, service } = await rig();
    const schema = { type: "object", properties: { n: { type: "integer", not: { const: 13 } } }, required: ["n"] };
    const told = await use([["double", { n: 4 }], ["double", { n: 13 }], ["double"]], { tools: [define(schema)] });
    expect(told).toEqual([
      "8",
      expect.stringContaining("/n must NOT"),
      expect.stringContaining("required property 'n'"),
    ]);
    expect(service.requests[0].raw).toContain(JSON.stringify(schema));
  });

  test("is refused before anything is sent if the schema is wrong", async () => {
    const { agent, service } = await rig();
    expect(() => define({ type: "array" })).toThrow("not for an object");
    await expect(agent({ tools: [define({ type: "object", required: 7 })] }).run("Go.")).rejects.toThrow("not a valid");
    expect(service.requests).toEqual([]);
  });
});

test("only the named commands run, without the seat's key, and no shell reads their arguments", async () => {
  const { box, use } = await rig();
  symlinkSync("/bin/sh", join(box.bin, "sh"));
  const run = (command, ...args) => ["RunCommand", { command, args }];
  const allowCommands = ["echo *", 'echo "key:$TEST_ACCESS"; exit 3'];
  const told = await use(
    [
      run("echo", "a; touch made", "$HOME", "*"),
      run(allowCommands[1]),
      run(allowCommands[1], "more"),
      run("touch", "made"),
    ],
    { policy: "workspace-write", allowCommands },
  );
  expect(told).toEqual([
    "a; touch made $HOME *",
    "key:\nExit code 3",
    expect.stringContaining("only without arguments"),
    expect.stringContaining("Wrong arguments"),
  ]);
  expect(existsSync(join(box.project, "made"))).toBe(false);
});

test.each([
  [{ allowCommands: ["npm test"] }, "workspace-write"],
  [{ allowCommands: ["*"], policy: "workspace-write" }, "program's name"],
  [{ allowCommands: ["npm test:*"], policy: "workspace-write" }, 'end it with " *"'],
  [{ allowCommands: ["git * main"], policy: "workspace-write" }, "any other star"],
  [{ allowCommands: ["npm test*"], policy: "workspace-write" }, "any other star"],
  [{ webSearch: true }, "no web search"],
  [{ model: "gpt-5.5" }, "not both"],
  [{ seat: undefined }, "a seat or a model"],
  [{ gitStatus: true }, "git gave no status"],
])("%j is refused", async (options, said) => {
  const { agent, service } = await rig();
  const { message, hint } = await (async () => agent(options).run("Go."))().catch((error) => error);
  expect(`${message} ${hint}`).toContain(said);
  expect(service.requests).toEqual([]);
});

test.each([
  ["claude-sonnet-4-6", "anthropic"],
  ["gpt-5.5", "openai"],
  ["o3", "openai"],
  ["deepseek-v4-pro", "deepseek"],
  ["deepseek-flash", "deepseek"],
  ["kimi-k2.5", "moonshot"],
  ["qwen3-coder-plus", "dashscope"],
  ["gpt-oss:20b", "ollama"],
  ...["opus", "gpt-oss", "qwen3", "deepseek-r1", "meta/llama-4", "claude:opus"].map((model) => [model, undefined]),
])("the model %s runs on %s", (model, preset) => {
  if (preset) expect(chooseSeat({ model })).toBe(`${preset}:${model}`);
  else expect(() => chooseSeat({ model })).toThrow("does not say which service");
});

test("the command takes a bare model, a system prompt, a bundled skill and git's status", async () => {
  const { service } = await rig();
  const box = createRepository();
  box.commit("Use the key sk-ant-api03-Zr2LmX9vTb4NcK8sWd1YhF6uJp3GeA5oRi0BxC", { "a.txt": "a" });
  for (let n = 0; n < 120; n++) box.write(`new-${n}.txt`, "");
  const flags = ["--system-prompt", "Be a poet.", "--instructions", "Rhyme.", "--git-status", "--skill", "commit"];
  const env = { ANTHROPIC_API_KEY: KEY, ANTHROPIC_BASE_URL: service.url };
  const { stdout, stderr } = await box.run(["agent", "Go.", "--model", "claude-sonnet-4-6", ...flags], { env });
  expect(stdout, stderr).toBe("Done.");
  const [{ model, system, lastUserText, tools }] = service.requests;
  expect([model, system, tools.includes("Skill")]).toEqual(["claude-sonnet-4-6", "Be a poet.\n\nRhyme.", false]);
  for (const text of ["# Skill: commit", "## payments\n?? new-0.txt", "and 21 more files", "Take payments", "[masked"])
    expect(lastUserText).toContain(text);
  expect((await box.run(["agent", "More.", "--resume", "last"], { env })).stdout).toBe("Done.");
});

test("in a worktree, the status and the named commands are the worktree's, and its warnings reach the result", async () => {
  const { seat, service } = await rig(inTurn(calling(["RunCommand", { command: "git branch --show-current" }])));
  const box = createRepository();
  box.write("src/pay.js", "uncommitted");
  symlinkSync("/bin/sh", join(box.bin, "sh"));
  const options = {
    worktree: true,
    gitStatus: true,
    policy: "workspace-write",
    allowCommands: ["git branch --show-current"],
  };
  const env = { ...box.env, TEST_ACCESS: KEY };
  const { worktree, warnings } = await createAgent({ seat: seat(), cwd: box.project, env, ...options }).run("Go.");
  const { lastUserText, toolResults } = service.requests.at(-1);
  expect(lastUserText).toContain(`## ${worktree.branch}\n\nLatest commits`);
  expect([toolResults[0].text, warnings]).toEqual([worktree.branch, [expect.stringMatching(/commit/i)]]);
});

test("skills take arguments, and one of the user's hides the bundled one", async () => {
  const { box, agent, use, service } = await rig();
  box.write("skills/review/SKILL.md", "---\ndescription: Mine\n---\nLook at $ARGUMENTS, after !`git diff`.");
  const bundled = readdirSync(packagePath("agent-skills"));
  expect(bundled).toEqual(["commit", "debug", "review", "simplify", "test"]);
  const calls = bundled.map((skill) => ["Skill", { skill, args: "$& pool.ts" }]);
  const told = await use(calls, { skills: "skills", bundledSkills: true });
  expect(told).toEqual(
    bundled.map((name) =>
      name === "review"
        ? expect.stringContaining("Look at $& pool.ts, after")
        : expect.stringMatching(new RegExp(`^# Skill: ${name}\n.*Arguments: \\$& pool.ts$`, "s")),
    ),
  );
  const { warnings } = await agent({ skills: "skills" }).run({ instruction: "the pool", skill: "review" });
  expect(service.requests.at(-1).lastUserText).toContain("Look at the pool,");
  expect(warnings).toEqual([expect.stringContaining("holds !`git diff`")]);
});

test("an agent remembers between calls, and its conversation is read back", async () => {
  const { box, agent, service } = await rig(
    inTurn(calling(["Glob", { pattern: "*" }]), "One.", { status: 400 }, "Three."),
  );
  const remembering = agent({ remember: true });
  const running = remembering.run("First?");
  await expect(remembering.run("Too soon?")).rejects.toMatchObject({ code: "busy" });
  const first = await running;
  await expect(remembering.run({ instruction: "Refused?", skill: "none" })).rejects.toThrow("no skill");
  const failed = await remembering.run("Second?");
  expect(failed.error.hint).toContain(`agent --resume ${first.conversation_id}`);
  const fork = await remembering.run("Third?", { fork: first.conversation_id });
  await remembering.run("Fourth?");
  expect(service.requests.at(-1).raw).toMatch(/First.*Second.*Third.*Fourth/);

  const read = (id) => readConversation(id, { env: box.env });
  expect(await read(first.conversation_id)).toMatchObject({
    pruned: false,
    run_ids: [first.run_id, failed.run_id],
    messages: [
      { role: "user", text: "First?" },
      { role: "assistant", text: "One.", ok: true, events: [{ name: "Glob" }, { type: "tool_result" }] },
      { role: "user", text: "Second?" },
      { role: "assistant", text: "", ok: false },
    ],
  });
  rmSync(join(box.state, "runs", first.run_id), { recursive: true });
  const { id, pruned, messages } = await read("last");
  expect([id, pruned]).toEqual([fork.conversation_id, true]);
  expect(messages.map(({ text }) => text)).toEqual(["Second?", "", "Third?", "Three.", "Fourth?", "Done."]);
});

describe("Read on an image", () => {
  const png = drawPng(30, 20, 900_000);
  const data = png.toString("base64");
  const read = (file_path) => ["Read", { file_path }];

  test.each([
    ["anthropic", { api: "anthropic" }],
    ["chat", {}],
    ["responses", { model: "gpt-5.6", base_url: undefined }],
  ])("shows it over %s, and neither stores it nor counts it as text", async (protocol, fields) => {
    const { box, seat, service } = await rig(inTurn(calling(read("shot.dat"), read("note.txt"))));
    box.env.OPENAI_BASE_URL = `${service.url}/v1`;
    box.write("shot.dat", png);
    box.write("note.txt", "plain");
    const running = createAgent({ seat: seat(fields), cwd: box.project, env: box.env }).run("Look.");
    const events = JSON.stringify(await eventsOf(running));
    expect((await running).text).toBe("Done.");
    const [, second, ...more] = service.requests;
    expect(second.toolResults.map(({ text }) => text)).toEqual([expect.stringContaining("30 × 20"), "1\tplain"]);
    expect([second.protocol, second.raw.includes(data), more]).toEqual([protocol, true, []]);
    expect([events, box.stored()].map((text) => text.includes(data.slice(0, 40)))).toEqual([false, false]);
  });

  test("is refused when damaged, ignored, withheld by a hook, or for a seat that cannot see", async () => {
    const { box, seat, use, service } = await rig();
    for (const name of ["shot.png", "private.png"]) box.write(name, png);
    box.write("cut.png", png.subarray(0, 200));
    box.write(".gitignore", "private.png\n");
    const hooks = { PostToolUse: () => ({ block: "Withheld." }) };
    const told = await use([read("cut.png"), read("private.png"), read("shot.png")], { hooks });
    expect(told).toEqual([expect.stringContaining("damaged"), expect.stringContaining("ignored"), "Withheld."]);
    expect(await use([read("shot.png")], { seat: seat({ images: false }) })).toEqual([
      expect.stringContaining("binary"),
    ]);
    expect(service.requests.some(({ raw }) => raw.includes(data.slice(0, 40)))).toBe(false);
  });
});

const closed = (properties, required = Object.keys(properties)) => ({
  type: "object",
  properties,
  required,
  additionalProperties: false,
});

test.each([
  ["a closed object", closed({ type: { type: "string" }, all: { type: "array", items: closed({}) } }), true, true],
  ["an optional property", closed({ a: { type: "string" } }, []), true, false],
  ["an open object inside", closed({ a: { type: ["object", "null"] } }), true, false],
  ["a list", { type: "array" }, false, false],
  ["more than an argument can hold", { ...closed({}), description: "x".repeat(40_000) }, false, true],
])("which CLI takes a schema of %s natively", (_, schema, ...takes) => {
  expect([adaptForClaude, adaptForCodex].map((adapt) => adapt(schema) !== undefined)).toEqual(takes);
});

test("an agent that remembers goes on in the worktree that it made", async () => {
  const { agent } = await rig();
  const { project } = createRepository();
  const remembering = agent({ workspace: project, worktree: true, remember: true });
  const first = await remembering.run("First?");
  expect((await remembering.run("Second?")).worktree.branch).toBe(first.worktree.branch);
});
