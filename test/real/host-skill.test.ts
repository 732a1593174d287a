import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { expect, onTestFinished, test } from "vitest";
import { hostSandbox, PROMPTING, seatScripts } from "./hosting.js";
import { TOOLS } from "./tool-calls.js";

const DESCRIPTION = "Use only when the user asks for SuperBrain";
const BODY = "You ask, the seats advise, you decide.";

async function withSkill(host: string, ...flags: string[]) {
  const box = await hostSandbox(() => "Hello.");
  await box.superbrain(["skill", "install", "--host", host, ...flags]);
  /** Everything that the host sends its model for this prompt. */
  async function sentFor(prompt: string) {
    const before = box.service.requests.length;
    const { stdout } = await box.run(host, [...PROMPTING[host], prompt]);
    expect(stdout).toContain("Hello.");
    return box.service.requests
      .slice(before)
      .map(({ raw }) => raw)
      .join("\n");
  }
  return { box, sentFor };
}

test.each([
  ["claude", "/superbrain", []],
  ["claude", "/superbrain", ["--project"]],
  ["codex", "$superbrain", []],
  ["codex", "$superbrain", ["--project"]],
  ["qwen", "/superbrain", []],
])("%s does not see the skill until %s %j", async (host, invocation, flags) => {
  const { sentFor } = await withSkill(host, ...flags);
  expect(await sentFor("Which database?")).not.toMatch(/superbrain/i);
  const invoked = await sentFor(`${invocation} Is a heap overkill here?`);
  expect(invoked).toContain(BODY);
  expect(invoked).toContain("Is a heap overkill here?");
});

test("kimi does not see the skill until /skill:superbrain, which only its interactive modes expand", async () => {
  const { box, sentFor } = await withSkill("kimi");
  expect(await sentFor("Which database?")).not.toMatch(/superbrain/i);
  const kimi = spawn("kimi", ["acp"], { env: box.env, cwd: box.project, stdio: ["pipe", "pipe", "ignore"] });
  onTestFinished(() => void kimi.kill());
  const send = (id, method, params) => kimi.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id, method, params })}\n`);
  const prompt = [{ type: "text", text: "/skill:superbrain Which database?" }];
  send(1, "initialize", { protocolVersion: 1, clientCapabilities: {} });
  for await (const line of createInterface(kimi.stdout)) {
    const { id, result } = JSON.parse(line);
    if (id === 1) send(2, "session/new", { cwd: box.project, mcpServers: [] });
    if (id === 2) send(3, "session/prompt", { sessionId: result.sessionId, prompt });
    if (id === 3) break;
  }
  expect(box.service.requests.at(-1)!.raw).toContain(BODY);
});

test.each(["gemini", "opencode"])("%s cannot hide the skill, and is told when to use it", async (host) => {
  const sent = await (await withSkill(host)).sentFor("Which database?");
  expect(sent).toContain(DESCRIPTION);
  expect(sent).not.toContain(BODY);
});

test("qoderclicn finds the skill", async () => {
  const { box } = await withSkill("qoder");
  expect((await box.run("qoderclicn", ["skills", "list"])).stdout).toContain(DESCRIPTION);
});

/** What a command prints when codex runs it in its shell. */
async function throughCodex(box, command: string, flags: string[]) {
  box.service.respond = ({ toolResults }) => toolResults[0]?.text ?? { toolCalls: [TOOLS.codex.run(command)] };
  return (await box.run("codex", [...PROMPTING.codex, ...flags, "Ask SuperBrain."])).stdout;
}

test.each([false, true])("codex's sandbox gets one diagnosis with the way out (network: %s)", async (network) => {
  const box = await hostSandbox();
  seatScripts(box)();
  // The throwaway home is under /tmp, which the sandbox would otherwise leave writable.
  const settings = [`network_access=${network}`, "exclude_slash_tmp=true"];
  const flags = [
    "-s",
    "workspace-write",
    ...settings.flatMap((setting) => ["-c", `sandbox_workspace_write.${setting}`]),
  ];
  expect(await throughCodex(box, "superbrain consult Which? --detach", flags)).toMatch(
    /Codex's sandbox.*codex mcp add/,
  );
});

test("outside its sandbox, a run that codex starts outlives it", async () => {
  const box = await hostSandbox();
  const letSeatsAnswer = seatScripts(box);
  await throughCodex(box, "superbrain consult Which? --detach", ["-s", "danger-full-access"]);
  letSeatsAnswer();
  expect((await box.superbrain(["wait", "last"])).stdout).toContain("2 of 2 seats");
});
