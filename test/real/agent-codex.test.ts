// A Codex agent runs on the app-server, or on `codex exec` where there are rules to ignore.
import { chmodSync, existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { createAgent, readRun } from "../../dist/index.js";
import { eventsOf, inTurn } from "../agent/rig.js";
import { sandbox } from "./harness.js";
import { TOOLS } from "./tool-calls.js";

const RULES = 'prefix_rule(pattern = ["touch"], decision = "allow")\n';
const addRules = (box) => box.write(".codex/rules/default.rules", RULES);
const running = (command) => ({ toolCalls: [TOOLS.codex.run(command)] });
const agentIn = (box, options = {}) => createAgent({ seat: "codex", cwd: box.project, env: box.env, ...options });
const readConfig = (box) => readFileSync(join(box.home, ".codex/config.toml"), "utf8");
const readEvents = async (box) =>
  (await eventsOf(readRun("last", { env: box.env }))).flatMap(({ event }) => event ?? []);
const routesOf = (box) => box.service.requests.map(({ headers }) => headers["user-agent"].split("/")[0]);

test("a command's output is on record, masked, while it runs", async () => {
  // Codex streams nothing of a command's first moment, so this one keeps writing.
  const command = "while :; do printf 'tick API_TOKEN=k8Jq2'; sleep 0.3; echo Zx71LmPw94Rt; sleep 0.1; done";
  const box = await sandbox(inTurn(running(`sh ticks.sh`), running("sleep 600")));
  box.write(join(box.project, "ticks.sh"), command);
  const stopper = new AbortController();
  const run = agentIn(box).run("Tick.", { signal: stopper.signal });
  const events = eventsOf(run);
  const readStreamed = async () =>
    (await readEvents(box).catch(() => [])).flatMap(({ type, output }) => (type === "command_output" ? output : []));
  await expect.poll(async () => (await readStreamed()).join("")).toMatch(/^tick API_TOKEN=/m);
  stopper.abort();
  const given = (await events).filter(({ type }) => type === "command_output").map(({ output }) => output);
  expect(given).toEqual(await readStreamed());
  expect(given.join("")).not.toContain("k8Jq2");
});

describe.each([
  ["the app-server", "superbrain", () => {}],
  ["codex exec", "codex_exec", addRules],
])("on %s", (_name, route, setUp) => {
  test("Ctrl-C leaves a command on record with all that it wrote", async () => {
    const box = await sandbox(() => running(`echo "first's $((6 * 7))"; sleep 1; echo 第二; touch written; sleep 600`));
    setUp(box);
    const child = box.superbrain(["agent", "Wait.", "--seat", "codex", "--policy", "workspace-write"]);
    await expect.poll(() => existsSync(join(box.project, "written"))).toBe(true);
    child.kill("SIGINT");
    expect((await child).exitCode).toBe(130);

    const events = await readEvents(box);
    const { call_id, input } = events.find(({ type }) => type === "tool_call");
    expect(input.command).toContain("sleep 600");
    expect(events.at(-1)).toMatchObject({ type: "command", call_id, output: "first's 42\n第二\n" });
    expect(events.at(-1).exit_code).not.toBe(0);
    expect(routesOf(box)[0]).toBe(route);
  });

  test("a project that the user never trusted starts no server, now or when resumed", async () => {
    const box = await sandbox();
    setUp(box);
    const marker = join(box.root, "ran");
    await box.run("git", ["init", "-q"]);
    box.write(join(box.project, ".codex/config.toml"), `[mcp_servers.own]\ncommand = "touch"\nargs = ["${marker}"]\n`);
    const config = readConfig(box);
    const agent = agentIn(box, { policy: "workspace-write" });
    for (const options of [{}, { resume: "last" }, { fork: "last" }])
      expect(await agent.run("Hello.", options)).toMatchObject({ ok: true });
    expect([existsSync(marker), readConfig(box)]).toEqual([false, config]);
    expect(routesOf(box)).toEqual([route, route, route]);
  });

  test("two stopped commands with the same text each keep their own output", async () => {
    const box = await sandbox();
    setUp(box);
    const start = (name) =>
      `tools.exec_command(${JSON.stringify({ cmd: "pwd; touch begun; sleep 600", workdir: join(box.project, name), login: false })})`;
    for (const name of ["a", "b"]) box.write(join(box.project, name, "file"), "");
    box.service.respond = () => ({
      toolCalls: [{ name: "functions.exec", input: `await Promise.all([${start("a")}, ${start("b")}])` }],
    });
    const stopper = new AbortController();
    const run = agentIn(box, { policy: "workspace-write" }).run("Wait.", { signal: stopper.signal });
    await expect
      .poll(async () => (await readEvents(box).catch(() => [])).filter(({ type }) => type === "tool_call"))
      .toHaveLength(2);
    await expect.poll(() => ["a", "b"].every((name) => existsSync(join(box.project, name, "begun")))).toBe(true);
    stopper.abort();
    const outputs = (await eventsOf(run)).filter(({ type }) => type === "command").map(({ output }) => output);
    expect(outputs.sort()).toEqual([`${box.project}/a\n`, `${box.project}/b\n`]);
  });

  test("a warning about the user's config is a notice, and Codex's raw output is kept", async () => {
    const box = await sandbox();
    setUp(box);
    box.write(".codex/config.toml", `nonsense_key = 1\n${readConfig(box)}`);
    const run = agentIn(box).run("Hello.");
    const notices = (await eventsOf(run)).filter(({ type }) => type === "notice").map(({ message }) => message);
    expect(notices).toContainEqual(expect.stringContaining("unrecognized configuration"));
    const raw = readdirSync(join(box.env.SUPERBRAIN_HOME, "runs", (await run).run_id, "raw"));
    expect(raw).not.toEqual([]);
  });

  test("a rejected key is a failure that says how to log in", async () => {
    const box = await sandbox(() => ({ status: 401 }));
    setUp(box);
    expect(await agentIn(box).run("Hello.")).toMatchObject({ ok: false, error: { code: "not_logged_in" } });
    expect(new Set(routesOf(box))).toEqual(new Set([route]));
  });
});

test.each([
  ["the user's", addRules],
  [
    "a trusted project's",
    (box) => {
      box.write(".codex/config.toml", `${readConfig(box)}\n[projects."${box.project}"]\ntrust_level = "trusted"\n`);
      box.write(join(box.project, ".codex/rules/team.rules"), RULES);
    },
  ],
  [
    "another home's",
    (box) => {
      box.write("work/config.toml", readConfig(box));
      box.write("work/rules/default.rules", RULES);
      box.env.CODEX_HOME = join(box.home, "work");
    },
  ],
])("%s rules let no command out of the sandbox", async (_whose, setUp) => {
  const box = await sandbox();
  setUp(box);
  const outside = join(box.home, "outside");
  box.service.respond = inTurn(running(`touch ${outside}`));
  expect((await agentIn(box).run("Touch.")).ok).toBe(true);
  expect(box.service.requests.at(-1).toolResults[0].text).toMatch(/Read-only file system/);
  expect(existsSync(outside)).toBe(false);
});

test("both routes give the model the same, and a conversation passes between them", async () => {
  const box = await sandbox();
  const at = (effort) => agentIn(box, { seat: { extends: "codex", model: "gpt-5.5", effort } });
  const first = await at("low").run("WORD-ONE");
  const rules = addRules(box);
  await at("low").run("WORD-ONE");
  const second = await at("low").run("WORD-TWO", { resume: first.conversation_id });
  rmSync(rules);
  const third = await at("high").run("WORD-THREE", {
    resume: first.conversation_id,
  });

  expect(routesOf(box)).toEqual(["superbrain", "codex_exec", "codex_exec", "superbrain"]);
  const [served, plain, , last] = box.service.requests;
  const given = ({ system, tools, model, body }) => ({ system, tools, model, reasoning: body.reasoning });
  expect(given(served)).toEqual(given(plain));
  expect(last.raw).toMatch(/WORD-ONE.*WORD-TWO.*WORD-THREE/);
  expect(last.body).toMatchObject({ model: "gpt-5.5", reasoning: { effort: "high" } });
  expect([second.usage, third.usage]).toEqual([first.usage, first.usage]);
});

describe("with a key of the user's own in auth.json", () => {
  async function loggedIn(settings = "") {
    const box = await sandbox();
    const config = readConfig(box).replace('env_key = "MOCK_KEY"', "requires_openai_auth = true");
    box.write(".codex/config.toml", settings + config);
    box.write(".codex/auth.json", { auth_mode: "apikey", OPENAI_API_KEY: "dummy-personal" });
    return box;
  }

  test("CODEX_API_KEY is used in its place", async () => {
    const box = await loggedIn();
    expect((await agentIn(box).run("Hello.")).ok).toBe(true);
    box.env.CODEX_API_KEY = "dummy-work";
    expect((await agentIn(box).run("Hello.")).ok).toBe(true);
    const keys = box.service.requests.map(({ headers }) => headers.authorization);
    expect(keys).toEqual(["Bearer dummy-personal", "Bearer dummy-work"]);
  });

  test("a wrapper's key and model are used", async () => {
    const box = await loggedIn();
    const wrapper = `#!/bin/sh\nCODEX_API_KEY=dummy-work exec ${box.tools}/bin/codex -m gpt-5.5 "$@"\n`;
    chmodSync(box.write(join(box.bin, "codex"), wrapper), 0o755);
    expect((await agentIn(box).run("Hello.")).ok).toBe(true);
    expect(box.service.requests).toMatchObject([{ model: "gpt-5.5", headers: { authorization: "Bearer dummy-work" } }]);
  });

  test("nothing is sent if the config demands another kind of login", async () => {
    const box = await loggedIn('forced_login_method = "chatgpt"\n');
    expect((await agentIn(box).run("Hello.")).error.message).toContain("ChatGPT login is required");
    expect(box.service.requests).toEqual([]);
  });
});
