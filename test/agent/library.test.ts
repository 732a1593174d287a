import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import * as z from "zod";
import { consult, defineTool, listConversations, runAll, UsageError } from "../../dist/index.js";
import { calling, eventsOf, inTurn, KEY, never, rig } from "./rig.js";

const skill = (name, more = "") =>
  `---\nname: ${name}\ndescription: >\n  About\n  ${name}\n${more}---\nBody of ${name}.\n`;
const userTexts = (request) => request.messages.flatMap(({ role, text }) => (role === "user" ? text : []));

describe("consult", () => {
  test("streams the journal and resolves with the audit record", async () => {
    const { box, seat } = await rig(() => "ANSWER: Tea");
    box.table({ alpha: {}, beta: {} });
    const options = { seats: ["alpha", seat()], metadata: { ticket: 7 }, cwd: box.project, env: box.env };
    const running = consult({ question: "Which?", choices: ["Tea", "Coffee"] }, options);
    expect(JSON.parse(JSON.stringify(await eventsOf(running)))).toEqual(box.journal());
    expect(await running).toMatchObject({
      status: "complete",
      metadata: { ticket: 7 },
      seats: [{ id: "alpha" }, { rounds: [{ answer: "Tea" }, {}] }],
    });
  });

  test("an abort resolves with what there is", async () => {
    const stopper = new AbortController();
    const { box, seat } = await rig((request) => {
      stopper.abort();
      return never(request);
    });
    const audit = await consult("Why?", {
      seats: [seat(), seat({ id: "other" })],
      signal: stopper.signal,
      env: box.env,
    });
    expect(audit).toMatchObject({ status: "failed", stopped: { reason: "cancelled" } });
  });

  test("bad usage reaches a caller who only iterates", async () => {
    const { box } = await rig();
    await expect(eventsOf(consult("Why?", { limits: { timeout_s: -1 }, env: box.env }))).rejects.toBeInstanceOf(
      UsageError,
    );
  });
});

describe("refusals before anything is sent", () => {
  const tool = { name: "fine", description: "Fine", input: z.object({}), run: () => "" };

  test.each([
    [{ name: "look-up" }, "Codex refuses"],
    [{ name: "x".repeat(50) }, "64 bytes"],
    [{ name: "Read" }, "kept for built-in"],
    [{ input: { city: z.string() } }, "not complete"],
    [{ input: z.object({ when: z.date() }) }, "no model can give"],
  ])("defineTool, case %#", (change, message) => {
    expect(() => defineTool({ ...tool, ...change })).toThrow(message);
  });

  test.each([
    [{ denyTool: ["Bash"] }, "denyTool is not a known field"],
    [{ denyTools: ["bash"] }, 'no tool "bash"'],
    [{ hooks: { preToolUse: () => {} } }, "preToolUse is not a known field"],
    [{ policy: "write" }, "policy is not valid"],
    [{ tools: [tool, tool] }, "Two tools"],
    [{ seat: "kimi" }, "cannot be run as an agent"],
    [{ seat: "claude:opus", maxTurns: 1, hooks: {} }, "cannot honour maxTurns and hooks"],
  ])("createAgent, case %#", async (options, message) => {
    const { agent } = await rig();
    expect(() => agent(options)).toThrow(message);
  });

  test.each([
    [{}, { instruction: " " }, "instruction is not valid"],
    [{}, { files: ["gone.txt"] }, "gone.txt does not exist"],
    [{}, { skill: "absent" }, 'no skill "absent"'],
    [{}, { output_schema: { type: "nonsense" } }, "not a valid JSON Schema"],
    [{ workspace: "gone" }, {}, "is not a folder"],
    [{ skills: "." }, {}, "holds no skill"],
    [{ agentsMd: true }, {}, "AGENTS.md does not exist"],
  ])("runAll starts no agent if one cannot start, case %#", async (options, task, message) => {
    const { agent, box, service } = await rig();
    await expect(runAll([agent(), agent(options)], { instruction: "Go.", ...task })).rejects.toThrow(message);
    expect([service.requests, box.runIds()]).toEqual([[], []]);
  });
});

test("a task carries its files and skill; other skills and AGENTS.md come only on request", async () => {
  const { agent, box, service } = await rig(
    inTurn(calling(["Skill", { skill: "lazy" }], ["Skill", { skill: "lazy", file: "../named/SKILL.md" }])),
  );
  box.write("skills/named/SKILL.md", skill("named"));
  box.write("skills/lazy/SKILL.md", skill("lazy"));
  box.write("skills/shy/SKILL.md", skill("shy", "disable-model-invocation: true\n"));
  box.write("AGENTS.md", "House rule");
  box.write("notes.txt", `File text ${KEY}`);
  await agent({ skills: "skills" }).run({ instruction: "Go.", files: ["notes.txt"], skill: "named" });
  const [first, second] = service.requests;
  expect(first.lastUserText).toMatch(/^Go\..*Body of named.*File text \[masked/s);
  expect(["- lazy: About lazy", "Body of lazy", "shy", "House rule"].map((text) => first.raw.includes(text))).toEqual([
    true,
    false,
    false,
    false,
  ]);
  expect(second.toolResults.map(({ text }) => text)).toEqual([
    expect.stringContaining("Body of lazy."),
    expect.stringContaining("outside"),
  ]);
  await agent({ agentsMd: true }).run("Go.");
  expect(service.requests.at(-1).system).toContain("House rule");
});

test("structured output is checked, and a wrong answer is a failure that keeps its text", async () => {
  const { agent } = await rig(inTurn('```json\n{"count": 3}\n```', '{"count": "three"}'));
  const task = { instruction: "Count.", output_schema: { properties: { count: { type: "number" } } } };
  expect(await agent().run(task)).toMatchObject({ ok: true, output: { count: 3 } });
  expect(await agent().run(task)).toMatchObject({
    ok: false,
    stop_reason: "invalid_output",
    text: '{"count": "three"}',
    output: undefined,
  });
});

test("runAll runs its agents together, and one's failure spares the rest", async () => {
  const { agent, seat, service } = await rig(async (request) => {
    await expect.poll(() => service.requests).toHaveLength(2);
    return request.model === "bad" ? { status: 401 } : "Fine.";
  });
  const running = runAll([agent({ seat: seat({ model: "bad" }) }), agent(), agent({ seat: "claude" })], "Go.");
  expect(new Set((await eventsOf(running)).flatMap((event) => (event.type === "text" ? event.agent : [])))).toEqual(
    new Set([1]),
  );
  expect((await running).map(({ error }) => error?.code)).toEqual(["not_logged_in", undefined, "not_installed"]);
});

test("a run is journalled with the caller's metadata, and with no secret", async () => {
  const { agent, box, service } = await rig(
    inTurn({ reasoning: KEY, text: [KEY.slice(0, 9), KEY.slice(9)], ...calling(["Glob", { pattern: KEY }]) }),
  );
  const { run_id } = await agent().run(`Use ${KEY}`, { metadata: { ticket: "T-7" } });
  expect(box.audit(run_id)).toMatchObject({
    kind: "agent",
    status: "complete",
    metadata: { ticket: "T-7" },
    seats: [{ rounds: [{ text: "Done." }] }],
  });
  expect(box.journal(run_id).map(({ event }) => event?.type)).toContain("tool_result");
  expect(box.stored()).not.toContain(KEY.slice(9));
  expect(service.requests[0].raw).not.toMatch(new RegExp(`${KEY}|T-7`));
});

describe("conversations", () => {
  test("are listed, resumed and forked, even after their first run is pruned", async () => {
    const { agent, box, service } = await rig();
    const { conversation_id: id } = await agent().run("one");
    const fork = await agent().run("aside", { fork: id });
    const second = await agent().run("two", { resume: id });
    expect(await listConversations({ env: box.env })).toMatchObject([
      { id, title: "one", run_ids: [id, second.run_id] },
      { id: fork.run_id, title: "aside", forked_from: id },
    ]);
    rmSync(join(box.state, "runs", id), { recursive: true });
    await agent().run("three", { resume: id });
    expect(service.requests.map(userTexts).slice(1)).toEqual([
      ["one", "aside"],
      ["one", "two"],
      ["one", "two", "three"],
    ]);
  });

  test("one that is running, damaged or another runtime's is refused", async () => {
    const { agent, box, service } = await rig(never);
    const stopper = new AbortController();
    const running = agent().run("one", { signal: stopper.signal });
    await expect.poll(() => service.requests).toHaveLength(1);
    await expect(agent().run("two", { resume: "last" })).rejects.toMatchObject({ code: "busy" });
    stopper.abort();
    const messages = join(box.state, "runs", (await running).run_id, "messages.json");
    await expect(agent({ seat: "codex" }).run("two", { resume: "last" })).rejects.toMatchObject({
      code: "unsupported",
    });
    box.write(messages, readFileSync(messages, "utf8").slice(0, -5));
    await expect(agent().run("two", { resume: "last" })).rejects.toMatchObject({ code: "storage" });
  });

  test("an unwritable state folder costs the record, not the answer", async () => {
    const { agent, box } = await rig();
    box.write(box.state, "a file in the way");
    expect(await agent().run("Go.")).toMatchObject({
      ok: true,
      text: "Done.",
      warnings: expect.arrayContaining([expect.stringContaining("saved")]),
    });
  });
});
