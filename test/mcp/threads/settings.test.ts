import { join } from "node:path";
import { expect, test } from "vitest";
import { readSettings } from "../../../src/mcp/threads/settings.js";
import { CallerPolicy } from "../../../src/threads/client/policy.js";
import { sandbox } from "../../support/sandbox.js";
import { localThreadBox } from "../../threads/local-owner.js";
import { connect } from "../client.js";
import { answerIn, superAgentsClient } from "./client.js";
import { serveThreads } from "./local-server.js";

const prefixed = (values) =>
  Object.fromEntries(Object.entries(values).map(([name, value]) => [`SUPER_AGENTS_${name}`, value]));

async function server(box, values) {
  Object.assign(box.env, prefixed(values));
  return superAgentsClient((await connect(box, ["--threads"])).client);
}

test("a value that cannot be honoured is refused by its variable's name", async () => {
  const box = sandbox();
  box.write("inside.json", {});
  box.write(join(box.home, "empty.json"), {});
  box.env.CODEX_APP_SERVER_URL = "ws://127.0.0.1:1";
  for (const [name, value, words] of [
    ["DEFAULT_BACKEND", "gemini", "not valid"],
    ["DEFAULT_BACKEND", "openbase-cloud", "Openbase"],
    ["EXTRA_MODELS", "{", "not valid"],
    ["CLAUDE_EXTRA_ARGS", '{"dangerously-skip-permissions":null}', "cannot be passed"],
    ["CLAUDE_SETTINGS_PATH", "~/none.json", "no such file"],
    ["CLAUDE_SETTINGS_PATH", "inside.json", "--allow-write"],
    ["CLAUDE_MCP_CONFIG_PATH", "~/empty.json", "not valid"],
    ["CLAUDE_PERMISSION_MODE", "bypassPermissions", "--allow-write"],
    ["CLAUDE_SYSTEM_PROMPT_MODE", "replace", "not valid"],
    ["CODEX_PROFILE_PATH", "~/empty.json", "TOML"],
    ["CODEX_SANDBOX_POLICY", "workspace-write", "--allow-write"],
    ["APP_SERVER_ENDPOINT", "http://host", "not valid"],
  ]) {
    const host = { ...box.host, env: { ...box.env, ...prefixed({ [name]: value }) } };
    await expect(readSettings(new CallerPolicy(host, false))).rejects.toThrow(
      new RegExp(`^SUPER_AGENTS_${name}: .*${words}`),
    );
  }
  box.env.SUPER_AGENTS_WS_URL = "unix://";
  await expect(readSettings(new CallerPolicy(box.host, false))).rejects.toThrow("Another variable");
});

test("the defaults reach a thread, and a Claude name that is in use means the same thread", async () => {
  const box = localThreadBox();
  const { call, until } = await server(box, {
    DEFAULT_BACKEND: "Claude-Code",
    CALLER_MODEL: "sonnet",
    EXTRA_MODELS: '{"codex":["house"]}',
    CLAUDE_EXTRA_ARGS: '{"chrome":null,"max-turns":3}',
    BASE_INSTRUCTIONS_PATH: box.write(join(box.home, "base.md"), "Be kind.\n"),
    CODEX_APPROVAL_POLICY: "never",
    QUEUE_DIR: "/queue",
  });
  expect(await call("codex_app_server_status")).toMatchObject({
    ready: true,
    defaultBackend: "claude_code",
    refusedSettings: ["SUPER_AGENTS_QUEUE_DIR"],
  });
  const start = (more = {}) => call("start", { name: "work", ...more });
  const [first, twin] = await Promise.all([start({ prompt: "one", developerInstructions: "Be brief." }), start()]);
  await until("completed", first.turn);
  expect(twin).toMatchObject({ threadId: first.threadId, reused: true, model: "sonnet" });
  const [{ args, opened }] = box.calls("claude");
  expect([args.slice(-3), opened.appendSystemPrompt]).toEqual([
    ["--chrome", "--max-turns", "3"],
    "Be kind.\n\nBe brief.",
  ]);
  expect((await start({ model: "opus" })).model).toBe("opus");
  expect(answerIn(await until("completed", (await start({ prompt: "two" })).turn))).toBe("heard: one | two");
  await expect(start({ sandbox: "full-access" })).rejects.toThrow("--allow-write");
  expect(await start({ model: "house" })).toMatchObject({ backend: "codex", approvalPolicy: "never" });
});

test("the server is not ready without a CLI, or when its endpoint is down", async () => {
  const box = sandbox();
  for (const [values, words] of [
    [{}, "codex"],
    [{ APP_SERVER_ENDPOINT: `unix://${box.tmp}/none.sock` }, "No connection"],
  ]) {
    Object.assign(box.env, prefixed(values));
    const { call } = await serveThreads(box);
    expect(await call("codex_app_server_status")).toMatchObject({
      ready: false,
      error: expect.stringContaining(words),
    });
  }
});
