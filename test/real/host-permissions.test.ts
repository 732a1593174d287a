// Claude Code in its default permission mode. With -p, a command that it would ask about is denied.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { shellFences } from "../docs/fences.js";
import { hostSandbox, seatScripts } from "./hosting.js";
import { TOOLS } from "./tool-calls.js";

const BODY = "You ask, the seats advise, you decide.";
const ONE_RULE = ["--allowedTools", "Bash(superbrain:*)"];
const isHost = (request) => request.raw.includes(BODY);

/** The commands under one heading of the skill, as the host's model received it. */
function listSteps(request, heading: string): string[] {
  const skill = request.messages.find(({ text }) => text.includes(BODY)).text;
  const section = skill.split(/^## /m).find((part) => part.startsWith(heading));
  return shellFences(section).flatMap((fence) => fence.trim().split("\n"));
}

/** Starts the skill, with a model that runs commands in turn. `ID` stands for the run that it started last. */
async function runSkill(box, flags: string[], steps: string | string[], respondAsSeat = (_request) => "") {
  let results: string[] = [];
  box.service.respond = (request) => {
    if (!isHost(request)) return respondAsSeat(request);
    const commands = Array.isArray(steps) ? steps : listSteps(request, steps);
    results = request.toolResults.map(({ text }) => text);
    const id = results.map((text) => /^\d{8}-\d{6}-\w+$/m.exec(text)?.[0]).findLast(Boolean) ?? "last";
    const next = commands[results.length];
    return next ? { toolCalls: [TOOLS.claude.run(next.replace(/\bID\b/g, id))] } : "Done.";
  };
  const args = ["-p", "/superbrain Go.", "--permission-mode", "default", "--output-format", "json", ...flags];
  const { permission_denials } = JSON.parse((await box.run("claude", args)).stdout);
  return { results, denied: permission_denials.map(({ tool_input }) => tool_input.command) };
}

async function openProject() {
  const box = await hostSandbox();
  await box.superbrain(["skill", "install", "--host", "claude"]);
  box.write(".config/superbrain/config.json", { seats: ["claude", "codex"] });
  const git = (...args) => box.run("git", ["-c", "user.name=Test", "-c", "user.email=test@example.invalid", ...args]);
  await git("init", "-b", "main");
  await git("commit", "--allow-empty", "-m", "Start");
  box.write(join(box.project, "src/queue.ts"), "export const queue = [];\nexport const lock = null;\n");
  return { box, readLast: async () => JSON.parse((await box.superbrain(["show", "last", "--json"])).stdout) };
}

test("one rule carries a consultation through, with the commands that the skill gives", async () => {
  const { box, readLast } = await openProject();
  const answer = () => "One writer suits it.\nPOSITION: Keep it small.\nANSWER: SQLite";
  const { results, denied } = await runSkill(box, ONE_RULE, "A question", answer);
  expect(denied).toEqual([]);
  expect(results.join("\n")).toMatch(/2 of 2 seats[\s\S]*Recorded the verdict/);
  expect(await readLast()).toMatchObject({
    status: "complete",
    files: [{ path: "src/queue.ts" }],
    baseline: { text: expect.stringContaining("nobody to run a server") },
    verdict: { sided_with: ["codex"] },
  });
  const toSeats = box.service.requests.filter((request) => request.raw.includes("const queue") && !isHost(request));
  expect(toSeats).toHaveLength(4);
  for (const { raw } of toSeats) {
    expect(raw).toMatch(/50 jobs a second.*No job may be lost/);
    expect(raw).not.toContain("nobody to run a server");
  }
});

test("one rule carries a review through its findings and --again", async () => {
  const { box, readLast } = await openProject();
  const findings = [
    { path: "src/queue.ts", line: 1, severity: "high", title: "Jobs are held only in memory." },
    { path: "src/queue.ts", line: 2, severity: "low", title: "The lock is never taken." },
  ];
  const { denied } = await runSkill(box, ONE_RULE, "A review", ({ raw }) => {
    const verdicts = [...raw.matchAll(/\\n(F\d+): /g)].map(([, id]) => ({ id, verdict: "confirm", reason: "Seen." }));
    return JSON.stringify(verdicts.length > 0 ? { verdicts } : { findings });
  });
  expect(denied).toEqual([]);
  expect(await readLast()).toMatchObject({ status: "complete", findings: [{ since: "open" }, { since: "dismissed" }] });
});

test("text that is quoted as the skill says passes the rule, and arrives as it was written", async () => {
  const { box, readLast } = await openProject();
  seatScripts(box)();
  const texts = [
    "Is `a | b > c` safe; or $(date) && $HOME? # no",
    "It's the user's call, isn't it?",
    'Say "no" to {a,b}, *.ts and ~/x! C:\\temp 队列',
  ];
  const [question, context, constraint] = texts.map((text) => `'${text.replaceAll("'", "'\\''")}'`);
  const ask = `superbrain consult ${question} --context ${context} --constraint ${constraint}`;
  expect((await runSkill(box, ONE_RULE, [ask])).denied).toEqual([]);
  const [sent] = JSON.parse((await box.superbrain(["show", "last", "--prompts", "--json"])).stdout).prompts;
  expect((await readLast()).question).toBe(texts[0]);
  for (const text of texts) expect(sent.prompt).toContain(text);
});

test("with no rule, the skill approves nothing that spends, posts or writes a file", async () => {
  const { box } = await openProject();
  await box.superbrain(["demo", "review"]);
  const approved = [
    "superbrain wait --timeout 90 -- last",
    "superbrain show --full -- last",
    "superbrain verdict last 'Ship it.'",
    "superbrain accept last F1",
    "superbrain dismiss last F2 'It is rounded later.'",
    "superbrain doctor",
  ];
  // After "--" an option is only a stray argument, which the command refuses.
  const harmless = ["superbrain wait --timeout 90 -- last --post", "superbrain show --full -- last -o run.html"];
  const asked = [
    "superbrain consult 'Why?' --detach",
    "superbrain review --detach",
    "superbrain resume last",
    "superbrain doctor --live",
    "superbrain wait last --post",
    "superbrain wait --timeout 90 --post last",
    "superbrain show --full --post last",
    "superbrain show last -o run.html",
    "superbrain show --full -- last > run.html",
  ];
  const { results, denied } = await runSkill(box, [], [...approved, ...harmless, ...asked]);
  expect(denied).toEqual(asked);
  expect(results[0]).toContain("# complete");
  for (const index of harmless.keys()) expect(results[approved.length + index]).toContain("too many arguments");
  expect(existsSync(join(box.project, "run.html"))).toBe(false);
});
