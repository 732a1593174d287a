import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readDocument } from "../docs/fences.js";
import { hostSandbox, PROMPTING, seatScripts } from "./hosting.js";

const HOSTS_PAGE = readDocument("docs/hosts.md").replace(/ +\|/g, " |");

/** Registers the server exactly as docs/hosts.md says. */
async function register(box, host: string) {
  const [, command] = new RegExp(`^\\| \`${host}\` \\| \`(.* mcp add .*)\` \\|$`, "m").exec(HOSTS_PAGE) ?? [];
  if (command) return expect(await box.run("sh", ["-c", command])).toMatchObject({ exitCode: 0 });
  const [, path, content] = new RegExp(`^\\| \`${host}\` \\| \`~/(.*)\` \\| \`(.*)\` \\|$`, "m").exec(HOSTS_PAGE)!;
  box.write(path, content);
}

const named = (prefix: string) => (tool, input) => ({ name: prefix + tool, input });

/** How each host's model calls a tool, and the flags that approve the call. */
const CALLING = {
  claude: { call: named("mcp__superbrain__"), flags: ["--allowedTools", "mcp__superbrain"] },
  codex: {
    call: (tool, input) => ({
      name: "functions.exec",
      input: `text(await tools.mcp__superbrain__${tool}(${JSON.stringify(input)}))`,
    }),
    flags: ["-c", 'mcp_servers.superbrain.default_tools_approval_mode="approve"'],
  },
  kimi: { call: named("mcp__superbrain__"), flags: [] },
  qwen: { call: named("mcp__superbrain__"), flags: ["--yolo"] },
  gemini: { call: named("mcp_superbrain_"), flags: ["--yolo"] },
  opencode: { call: named("superbrain_"), flags: [] },
};

/** One session of the host, whose model calls one tool. Returns what the model was shown. */
async function session(box, host, tool, input) {
  const { call, flags } = CALLING[host];
  let shown;
  box.service.respond = ({ toolResults, tools }) => {
    shown ??= toolResults[0]?.text;
    return toolResults.length > 0 || tools.length === 0 ? "Done." : { toolCalls: [call(tool, input)] };
  };
  const { stderr } = await box.run(host, [...PROMPTING[host], "Ask SuperBrain.", ...flags]);
  return shown ?? stderr;
}

test.each(Object.keys(CALLING))("%s starts a run, exits, and collects the digest in a later session", async (host) => {
  const box = await hostSandbox();
  await register(box, host);
  const letSeatsAnswer = seatScripts(box);
  box.write(join(box.project, "queue.ts"), "export const queue = [];\n");

  const started = await session(box, host, "superbrain_consult", {
    question: "Which store?",
    files: ["queue.ts"],
    wait_s: 0,
  });
  expect(started).toContain("Call superbrain_wait");
  letSeatsAnswer();
  expect(await session(box, host, "superbrain_wait", { id: "last" })).toMatch(/2 of 2 seats[\s\S]*const queue/);
  expect((await box.superbrain(["wait", "last", "--strict"])).exitCode).toBe(0);
});

test("codex passes a variable on to the server only when env_vars names it", async () => {
  const box = await hostSandbox();
  await register(box, "codex");
  box.env.SUPERBRAIN_HOME = join(box.root, "elsewhere");
  expect(await session(box, "codex", "superbrain_wait", { id: "last" })).toContain(".local/state/superbrain");
  const [, setting] = /^(env_vars = .*)$/m.exec(HOSTS_PAGE)!;
  const config = readFileSync(join(box.home, ".codex/config.toml"), "utf8");
  box.write(".codex/config.toml", config.replace("[mcp_servers.superbrain]", `$&\n${setting}`));
  expect(await session(box, "codex", "superbrain_wait", { id: "last" })).toContain("elsewhere");
});

test("qoderclicn, which calls no model without an account, connects to the server", async () => {
  const box = await hostSandbox();
  await register(box, "qoder");
  expect((await box.run("qoderclicn", ["mcp", "list"])).stdout).toMatch(/superbrain.*\bConnected/);
});
