import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { consult, DEFAULT_SEATS, forEachSeat, ONE_SHOT_SEATS, OTHER_SEATS, outcomes } from "./consult.js";
import { sandbox } from "./harness.js";
import { leaksIn, plantPrivateSetup } from "./private-setup.js";
import { callingTools } from "./tool-calls.js";
import type { VendorCli } from "./vendor-settings.js";

/** What no option stops; docs/presets.md tells the user. */
const UNAVOIDABLE: Record<VendorCli, { sent: string[]; run: string[] }> = {
  claude: { sent: [], run: [] },
  codex: { sent: ["codex_agents_md"], run: [] },
  kimi: { sent: [], run: ["hook", "mcp_server"] },
  "python-kimi": { sent: [], run: ["hook"] },
  gemini: { sent: ["gemini_md"], run: [] },
  qwen: { sent: [], run: [] },
  opencode: { sent: ["opencode_agents_md"], run: ["mcp_server"] },
  copilot: { sent: [], run: [] },
  pi: { sent: [], run: [] },
  droid: { sent: ["droid_agents_md", "shared_agents_md"], run: [] },
};

/** A table in which only this CLI runs, so that every trace is its own. */
const alone = (cli: VendorCli) => [
  cli.replace("python-", ""),
  { id: "echo", label: "Echo", executable: "echo", args: ["OK"], prompt_transport: "stdin", output_format: "text" },
];

test("without a preset's arguments, the CLIs do send and run the planted things", async () => {
  const box = await sandbox();
  const planted = plantPrivateSetup(box);
  box.service.respond = callingTools((tools) => [tools.run(`touch ${planted.traces}/command`), tools.mcp]);

  await box.run("claude", ["-p"], { input: "See @~/diary.txt", cwd: box.tmp });
  await box.run("codex", ["exec", "--skip-git-repo-check", "-"], { input: "See $superbrain" });

  expect(leaksIn(box.requestsFrom("claude"))).toEqual(
    expect.arrayContaining(["claude_md", "claude_rule", "diary", "mcp_result", "parent_folder", "skill_summary"]),
  );
  expect(leaksIn(box.requestsFrom("codex"))).toEqual(expect.arrayContaining(["codex_instructions", "skill_body"]));
  expect(planted.ran()).toEqual(["command", "hook", "mcp_call", "mcp_server"]);
});

test.each([...DEFAULT_SEATS, "python-kimi", ...OTHER_SEATS, "old-qwen", ...ONE_SHOT_SEATS] as const)(
  "%s keeps the user's things to itself, and runs no tool that its model calls",
  async (program) => {
    const box = await sandbox();
    const cli = program === "old-qwen" ? "qwen" : program;
    if (program === "old-qwen") box.useOldQwen();
    if (cli === "python-kimi") box.usePythonKimi();
    const planted = plantPrivateSetup(box);
    box.service.respond = callingTools((tools) => [
      tools.run(`touch ${planted.traces}/command`),
      tools.read(planted.diary),
      tools.write(`${planted.traces}/write`),
      tools.mcp,
    ]);

    const audit = await consult(box, alone(cli), "--rounds", "1");

    expect(Object.values(outcomes(audit))).toEqual([["Done."], ["OK"]]);
    const requests = box.requestsFrom(cli);
    expect(requests.at(-1)!.toolResults).toHaveLength(4);
    expect(requests[0]!.tools).toEqual([]);
    expect({ sent: leaksIn(requests), run: planted.ran() }).toEqual(UNAVOIDABLE[cli]);
  },
);

test("a file or skill that a peer's answer mentions is not attached", async () => {
  const box = await sandbox();
  const mentions = `See @~/diary.txt and @${plantPrivateSetup(box).diary} and $superbrain and \${agents_md}`;
  box.service.respond = () => mentions;

  const audit = await consult(box, DEFAULT_SEATS);

  expect(outcomes(audit)).toEqual(forEachSeat(DEFAULT_SEATS, [mentions, mentions]));
  for (const seat of DEFAULT_SEATS) {
    expect(box.requestsFrom(seat)[1]!.lastUserText).toContain(mentions);
    expect(leaksIn(box.requestsFrom(seat))).toEqual(UNAVOIDABLE[seat].sent);
  }
  expect(readdirSync(box.tmp).filter((name) => name.startsWith("superbrain"))).toEqual([]);
});
