import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { answerIn } from "../mcp/threads/client.js";
import { extendToml } from "./private-setup.js";
import { senderOf } from "./sandbox.js";
import { connectOurs, startAppServer } from "./super-agents.js";
import { threadSandbox } from "./threads.js";
import { TOOLS } from "./tool-calls.js";

async function repositorySandbox() {
  const box = await threadSandbox();
  box.write(join(box.project, "page.txt"), "SAY_attached");
  for (const args of [
    ["init"],
    ["add", "."],
    ["-c", "user.name=A", "-c", "user.email=a@example.com", "commit", "-m", "First"],
  ])
    await box.run("git", args);
  return box;
}

test.each(["claude", "codex"] as const)(
  "a thread on the real %s works in a worktree, with its file",
  async (backend) => {
    const box = await repositorySandbox();
    const start = (name) =>
      box.thread("start", name, "--backend", backend, "--worktree", "--sandbox", "workspace-write");
    const [{ worktree }, idle] = [await start("fix"), await start("idle")];
    box.next({ toolCalls: [TOOLS[backend].write(join(worktree.path, "made.txt"))] });
    expect(await box.thread("send", "fix", "Go.", "-f", "page.txt", "--wait")).toMatchObject({
      title: "Go.",
      turn: { text: "SAY_attached" },
      worktree: { changes: [{ path: "made.txt", kind: "add" }] },
    });
    for (const name of ["fix", "idle"]) await box.thread("remove", name);
    const paths = [join(worktree.path, "made.txt"), idle.worktree.path, join(box.project, "made.txt")];
    expect(paths.map((path) => existsSync(path))).toEqual([true, false, false]);
  },
);

test("two real agents that write one file keep both with --worktree, and are warned without", async () => {
  const box = await repositorySandbox();
  const agent = async (...args) => JSON.parse((await box.superbrain(["agent", ...args, "--json"])).stdout).results;
  const both = ["--seat", "claude", "--seat", "codex", "--policy", "danger-full-access"];
  box.service.respond = (request) =>
    request.toolResults.length > 0 || !request.raw.includes("Sign it.")
      ? "Done."
      : { toolCalls: [TOOLS[senderOf(request)].run(`echo ${senderOf(request)} > page.txt`)] };
  const results = await agent("Sign it.", ...both, "--worktree");
  const signed = results.map(({ worktree }) => [
    readFileSync(join(worktree.path, "page.txt"), "utf8"),
    worktree.changes,
  ]);
  const changes = [{ path: "page.txt", kind: "update" }];
  expect(signed).toEqual([
    ["claude\n", changes],
    ["codex\n", changes],
  ]);
  expect(results.flatMap(({ warnings }) => warnings)).toEqual([]);
  expect((await agent("Look.", ...both)).flatMap(({ warnings }) => warnings).join()).toContain("--worktree");

  const [first] = await agent("SAY_first", "--seat", "claude", "--worktree");
  expect([first.worktree.removed, existsSync(first.worktree.path)]).toEqual([true, false]);
  expect(await agent("--resume", "last", "Go on.")).toMatchObject([{ ok: true, worktree: first.worktree }]);
  expect(box.service.requests.at(-1)!.raw).toContain("SAY_first");
});

test("Super Agents' settings reach the real claude, which still asks, and a running codex", async () => {
  const box = await threadSandbox();
  extendToml(box, ".codex/config.toml", { tables: '[shell_environment_policy.set]\nOWN = "own"' });
  await startAppServer(box);
  Object.assign(box.env, {
    SUPER_AGENTS_DEFAULT_BACKEND: "claude_code",
    SUPER_AGENTS_CLAUDE_EXTRA_ARGS: JSON.stringify({ "system-prompt": "Be SCRUPULOUS." }),
    SUPER_AGENTS_CLAUDE_SETTINGS_PATH: box.write("extra.json", {
      env: { MARK: "set" },
      permissions: { allow: ["Bash"] },
    }),
    SUPER_AGENTS_CODEX_PROFILE_PATH: box.write("extra.toml", '[shell_environment_policy.set]\nMARK = "set"'),
    SUPER_AGENTS_APP_SERVER_ENDPOINT: "unix://",
  });
  const { call, until } = await connectOurs(box, "--allow-write");
  const command = "echo SAY_$MARK SAY_$AGENT_SESSION_ID SAY_$AGENT_MODEL SAY_$OWN";

  box.next({ toolCalls: [TOOLS.claude.run(command)] });
  const first = await call("start", { name: "one", prompt: "Go." });
  const [{ id }] = (await until("waiting", first.turn)).pendingRequests;
  await call("codex_answer_request", { requestId: id, result: { decision: "accept" } });
  expect(answerIn(await until("completed", first.turn))).toBe(`SAY_set SAY_${first.threadId}`);
  expect(box.requestsFrom("claude").at(-1)!.raw).toContain("Be SCRUPULOUS.");

  box.next({ toolCalls: [{ name: "exec_command", input: { cmd: command, login: false } }] });
  const second = await call("start", { name: "two", prompt: "Go.", model: "gpt-5.5", sandbox: "full-access" });
  expect(answerIn(await until("completed", second.turn))).toBe(`SAY_set SAY_${second.threadId} SAY_gpt SAY_own`);
  expect((await box.thread("status", "two")).endpoint).toContain("unix://");
});
