import { spawn } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { expect, onTestFinished, test } from "vitest";
import { shellFences } from "../docs/fences.js";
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

test("claude carries a consultation through from its own shell, with the commands that the skill gave it", async () => {
  const { box } = await withSkill("claude");
  box.write(join(box.project, "src/queue.ts"), "export const queue = [];\n");
  box.write(".config/superbrain/config.json", { seats: ["claude", "codex"] });
  // Seats answer only once the command that started them has ended.
  let release;
  const detached = new Promise((resolve) => (release = resolve));
  const isHost = (request) => request.raw.includes(BODY);
  box.service.respond = async (request) => {
    if (!isHost(request)) return detached.then(() => "One writer suits it.\nPOSITION: Keep it small.\nANSWER: SQLite");
    const texts = request.body.messages.flatMap(({ content }) => content).map((part) => part.text ?? part);
    const steps = shellFences(texts.find((text) => String(text).includes(BODY))).slice(0, 3);
    const results = request.toolResults.map(({ text }) => text);
    if (results.length > 0) release();
    if (results.length === steps.length) return results.join("\n");
    const id = results[0]?.match(/superbrain wait (\S+)/)?.[1];
    return { toolCalls: [TOOLS.claude.run(steps[results.length]!.replace(/\bID\b/g, id))] };
  };

  const { stdout } = await box.run("claude", ["-p", "/superbrain Which database?", "--allowedTools", "Bash"]);
  expect(stdout).toMatch(/2 of 2 seats[\s\S]*Recorded the verdict/);
  expect(JSON.parse((await box.superbrain(["show", "last", "--json"])).stdout)).toMatchObject({
    status: "complete",
    files: [{ path: "src/queue.ts" }],
    baseline: { text: expect.stringContaining("nobody to run a server") },
    verdict: { sided_with: ["codex"] },
  });
  const toSeats = box.service.requests.filter(
    (request) => request.raw.includes("export const queue") && !isHost(request),
  );
  expect(toSeats).toHaveLength(4);
  expect(toSeats.map(({ raw }) => raw).join()).not.toContain("nobody to run a server");
  expect(readdirSync(box.project)).toEqual(["src"]);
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
