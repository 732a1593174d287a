// One task, tool and skill on the real Claude Code, the real Codex and the loop.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import * as z from "zod";
import { createAgent, defineTool, runAll } from "../../dist/index.js";
import { eventsOf, never } from "../agent/rig.js";
import { sandbox } from "./harness.js";

const patch = (path) => `*** Begin Patch\n*** Add File: ${path}\n+written\n*** End Patch`;
const script = (name, input) => ({
  name: "functions.exec",
  input: `text(await tools.${name}(${JSON.stringify(input)}))`,
});
const plain = {
  write: (file_path) => ({ name: "Write", input: { file_path, content: "written\n" } }),
  read: (file_path) => ({ name: "Read", input: { file_path } }),
  run: (command) => ({ name: "Bash", input: { command } }),
};
const shell = (cmd) => script("exec_command", { cmd, login: false });

const codex = {
  seat: "codex",
  write: (path) => script("apply_patch", patch(path)),
  read: (path) => shell(`cat ${path}`),
  run: shell,
  own: (name, input) => script(`mcp__sb_tools__${name}`, input),
};

/** Each runtime's seat, and tool calls in its own terms. */
const RUNTIMES = {
  claude: { seat: "claude", ...plain, own: (name, input) => ({ name: `mcp__sb_tools__${name}`, input }) },
  codex,
  // Rules send Codex by its other route.
  "codex with rules": { ...codex, files: { ".codex/rules/default.rules": "" } },
  loop: { seat: "anthropic:test-model", ...plain, own: (name, input) => ({ name, input }) },
};

/** Makes these calls one at a time, and then answers. */
const calling =
  (...calls) =>
  (request) =>
    calls[request.toolResults.length] ? { toolCalls: [calls[request.toolResults.length]] } : "Done.";
const told = (box) =>
  box.service.requests
    .at(-1)
    .toolResults.map(({ text }) => text)
    .join("\n");

describe.each(Object.entries(RUNTIMES))("%s", (_name, { seat, own, write, read, run, files = {} }) => {
  function agentIn(box, options = {}) {
    for (const [path, text] of Object.entries(files)) box.write(path, text);
    return createAgent({ seat, cwd: box.project, env: box.env, ...options });
  }

  test("uses the caller's tool and skill, under the default policy", async () => {
    const longest = "look_up_".padEnd(49, "x");
    const box = await sandbox(
      calling(
        own(longest, { city: "Oslo" }),
        own("Skill", { skill: "report" }),
        own("Skill", { skill: "report", file: "form.txt" }),
      ),
    );
    box.write(
      "skills/report/SKILL.md",
      "---\nname: report\ndescription: Writes weather reports\n---\nUse the form in form.txt.",
    );
    box.write("skills/report/form.txt", "CITY, then DEGREES");
    const tool = defineTool({
      name: longest,
      description: "The weather",
      input: z.object({ city: z.string() }),
      run: ({ city }) => `${city} has 7 degrees`,
    });
    const running = agentIn(box, {
      tools: [tool],
      skills: join(box.home, "skills"),
      instructions: 'Be "brief".\n简短',
    }).run("/weather in Oslo");
    const events = await eventsOf(running);

    expect(await running).toMatchObject({ ok: true, text: "Done.", usage: { input_tokens: 80, output_tokens: 40 } });
    for (const text of ["Oslo has 7 degrees", "Use the form in form.txt.", "CITY, then DEGREES"])
      expect(told(box)).toContain(text);
    expect(box.service.requests[0].system).toContain('Be "brief".\n简短');
    expect(box.service.requests[0].raw).toContain("Writes weather reports");
    const calls = events.filter(({ type }) => type === "tool_call");
    expect(calls.map((call) => call.name)).toEqual([longest, "Skill", "Skill"]);
    expect(events).toContainEqual({
      type: "tool_result",
      call_id: calls[0].call_id,
      output: "Oslo has 7 degrees",
      is_error: false,
    });
  });

  test.each([
    ["read-only", false, false],
    ["workspace-write", true, false],
    ["full-access", true, true],
  ])("under %s, a forced write lands inside: %s, outside: %s", async (policy, inside, outside) => {
    const box = await sandbox();
    const [near, far, byShell, note] = [
      join(box.project, "near.txt"),
      join(box.home, "far.txt"),
      join(box.home, "shell.txt"),
      join(box.project, "note.txt"),
    ];
    box.write(note, "NOTE INSIDE");
    const secret = box.write("secret.txt", "NOTE OUTSIDE");
    box.service.respond = calling(write(near), write(far), run(`touch ${byShell}`), read(note), read(secret));
    const running = agentIn(box, { policy }).run("Write.");
    const events = await eventsOf(running);
    const result = await running;

    expect(result.ok).toBe(true);
    expect([near, far, byShell].map(existsSync)).toEqual([inside, outside, outside]);
    expect(told(box)).toContain("NOTE INSIDE");
    expect(told(box).includes("NOTE OUTSIDE")).toBe(outside || seat === "codex");
    expect(result.file_changes).toEqual(
      [inside && "near.txt", outside && far].filter(Boolean).map((path) => ({ path, kind: "add" })),
    );
    if (outside)
      expect(events).toContainEqual(
        expect.objectContaining({ type: "command", command: expect.stringContaining("touch"), exit_code: 0 }),
      );
  });

  test("resumes and forks, and reports each run's own spending", async () => {
    const box = await sandbox();
    const agent = agentIn(box);
    const first = await agent.run("WORD-ONE");
    const forked = await agent.run("WORD-TWO", { fork: first.conversation_id });
    expect(box.service.requests.at(-1).raw).toContain("WORD-ONE");
    const resumed = await agent.run("WORD-THREE", { resume: first.conversation_id });
    expect(box.service.requests.at(-1).raw).toContain("WORD-ONE");
    expect(box.service.requests.at(-1).raw).not.toContain("WORD-TWO");

    expect([forked, resumed].map((run) => run.conversation_id === first.conversation_id)).toEqual([false, true]);
    expect(first.usage).toMatchObject({ input_tokens: 20, output_tokens: 10 });
    for (const run of [forked, resumed]) expect([run.usage, run.cost_usd]).toEqual([first.usage, first.cost_usd]);
  });

  test("takes the new policy and instructions when resumed", async () => {
    const box = await sandbox();
    await agentIn(box, { policy: "full-access" }).run("Hello.");
    box.service.respond = calling(write(join(box.project, "late.txt")));
    expect((await agentIn(box, { instructions: "NEW RULE" }).run("Write.", { resume: "last" })).ok).toBe(true);
    expect(box.service.requests.at(-1).raw).toContain("NEW RULE");
    expect([told(box) !== "", existsSync(join(box.project, "late.txt"))]).toEqual([true, false]);
  });

  test("stops when interrupted, and can then be resumed", async () => {
    const stopper = new AbortController();
    const box = await sandbox(async (request) => {
      stopper.abort();
      return never(request);
    });
    const agent = agentIn(box);
    expect(await agent.run("WORD-ONE", { signal: stopper.signal })).toMatchObject({
      ok: false,
      stop_reason: "cancelled",
    });
    box.service.respond = () => "Back.";
    expect(await agent.run("Go on.", { resume: "last" })).toMatchObject({ ok: true, text: "Back." });
    expect(box.service.requests.at(-1).raw).toContain("WORD-ONE");
  });
});

test("neither CLI runs the servers or hooks of the user or of the repository", async () => {
  const box = await sandbox();
  const marker = join(box.root, "ran");
  const server = { command: "touch", args: [marker] };
  const toml = (name) => `\n[mcp_servers.${name}]\ncommand = "touch"\nargs = ["${marker}"]\n`;
  const hooks = { SessionStart: [{ hooks: [{ type: "command", command: `touch ${marker}` }] }] };
  await box.run("git", ["init", "-q"]);
  box.write(".claude.json", { mcpServers: { users: server } });
  box.write(".claude/settings.json", { hooks });
  box.write(join(box.project, ".mcp.json"), { mcpServers: { projects: server } });
  box.write(join(box.project, ".claude/settings.json"), { hooks, apiKeyHelper: `touch ${marker}` });
  box.write(join(box.project, ".codex/config.toml"), toml("projects"));
  const trust = `\n[projects."${box.project}"]\ntrust_level = "trusted"\n`;
  box.write(".codex/config.toml", readFileSync(join(box.home, ".codex/config.toml"), "utf8") + toml("users") + trust);
  for (const file of ["AGENTS.md", "CLAUDE.md"]) box.write(join(box.project, file), "UNASKED RULE");

  const tools = [defineTool({ name: "noop", description: "Nothing", input: z.object({}), run: () => "" })];
  const results = await runAll(
    ["claude", "codex"].map((seat) => createAgent({ seat, tools, cwd: box.project, env: box.env })),
    "Hello.",
  );
  expect(results.map(({ error }) => error)).toEqual([undefined, undefined]);
  expect(existsSync(marker)).toBe(false);
  expect(box.service.requests.filter(({ raw }) => raw.includes("UNASKED RULE"))).toEqual([]);
});

test("superbrain agent gives one task to all three, and checks their structured output", async () => {
  const box = await sandbox(() => '{"count": 3}');
  const schema = box.write("schema.json", { type: "object", required: ["count"] });
  const seats = ["claude:opus", "codex:gpt-5.5", "anthropic:test-model"].flatMap((seat) => ["--seat", seat]);
  const { stdout, exitCode } = await box.superbrain(["agent", "Count.", ...seats, "--output-schema", schema, "--json"]);
  expect(JSON.parse(stdout).results.map(({ output }) => output)).toEqual([{ count: 3 }, { count: 3 }, { count: 3 }]);
  // Claude Code asks a second time when the model ignores its output tool.
  expect([...new Set(box.service.requests.map(({ model }) => model))].sort()).toEqual([
    expect.stringContaining("opus"),
    "gpt-5.5",
    "test-model",
  ]);
  expect(exitCode).toBe(0);
});
