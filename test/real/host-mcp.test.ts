import { join } from "node:path";
import { expect, test } from "vitest";
import { readDocument } from "../docs/fences.js";
import { hostSandbox, PROMPTING } from "./hosting.js";

const HOSTS_PAGE = readDocument("docs/hosts.md");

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

test.each(Object.keys(CALLING))("%s starts a run, exits, and collects the digest in a later session", async (host) => {
  const box = await hostSandbox();
  await register(box, host);
  const gate = join(box.root, "gate");
  const args = [
    "-c",
    `until [ -e "${gate}" ]; do sleep 0.1; done; grep -o 'const queue'; echo 'POSITION: Keep it small.'`,
  ];
  const seat = (id) => ({ id, label: id, executable: "sh", args, prompt_transport: "stdin", output_format: "text" });
  box.write(".config/superbrain/config.json", { seats: [seat("ann"), seat("bob")] });
  box.write(join(box.project, "queue.ts"), "export const queue = [];\n");

  /** One session of the host, whose model calls one tool. Returns what the model was shown. */
  async function session(tool, input) {
    const { call, flags } = CALLING[host];
    let shown;
    box.service.respond = ({ toolResults, tools }) => {
      shown ??= toolResults[0]?.text;
      return toolResults.length > 0 || tools.length === 0 ? "Done." : { toolCalls: [call(tool, input)] };
    };
    const { stderr } = await box.run(host, [...PROMPTING[host], "Ask SuperBrain.", ...flags]);
    return shown ?? stderr;
  }

  const started = await session("superbrain_consult", { question: "Which store?", files: ["queue.ts"], wait_s: 0 });
  expect(started).toContain("Call superbrain_wait");
  box.write(gate, "");
  expect(await session("superbrain_wait", { id: "last" })).toMatch(/2 of 2 seats[\s\S]*const queue/);
  expect((await box.superbrain(["wait", "last", "--strict"])).exitCode).toBe(0);
});

test("qoderclicn, which calls no model without an account, connects to the server", async () => {
  const box = await hostSandbox();
  await register(box, "qoder");
  expect((await box.run("qoderclicn", ["mcp", "list"])).stdout).toMatch(/superbrain.*\bConnected/);
});
