// How each vendor's program is launched is what isolates it. Read every change to these snapshots as a change to that.
import { expect, test } from "vitest";
import { linkCodexAsNpmDoes } from "../support/npm-codex.js";
import { matchSnapshot, normalise, readFixture } from "./snapshot.js";
import { VENDORS, vendorBox } from "./vendors.js";

const TABLES = [VENDORS.slice(0, 4), VENDORS.slice(4)];
const SHELL_VARIABLES = ["PWD", "OLDPWD", "SHLVL", "_", "__CF_USER_TEXT_ENCODING"];
/** What a host agent leaves in the environment, so that the snapshots show which of it reaches a program. */
const HOST_VARIABLES = { CLAUDECODE: "1", CLAUDE_CODE_ENTRYPOINT: "cli", CODEX_THREAD_ID: "host", OWN_SETTING: "1" };
const QUESTION = "Which lock?";
const LARGE_QUESTION = `Expand \${HOME} ${"filler ".repeat(20_000)}${QUESTION}`;

/** Prompts have snapshots of their own. Here it matters only where one goes, and how a file escapes it. */
function hidePrompt(line: string): string {
  return line
    .replace(/^(file: .*The message:\\n\\n).*?(Expand \S+).*/, '$1<prompt: $2>"')
    .replace(/"[^"\\]*(?:\\.[^"\\]*)*"/g, (quoted) => (quoted.includes(QUESTION) ? '"<prompt>"' : quoted));
}

function describeLaunch({ args, cwd, env, files, input }, box) {
  const names = Object.keys({ ...box.env, ...env }).filter((name) => !SHELL_VARIABLES.includes(name));
  const changed = names.filter((name) => env[name] !== box.env[name]).sort();
  // An option shares a line with its value.
  const quoted = args.map((arg, at) => `${at === 0 || arg.startsWith("-") ? "\n  " : " "}${JSON.stringify(arg)}`);
  const lines = [
    `args:${quoted.join("")}`,
    `cwd: ${cwd}`,
    ...changed.map((name) => (name in env ? `env: ${name}=${env[name]}` : `unset: ${name}`)),
    ...Object.entries(files).map(([path, text]) => `file: ${path} ${JSON.stringify(text)}`),
    ...input.map((text) => `stdin: ${text.startsWith("{") ? text.trimEnd() : JSON.stringify(text)}`),
  ];
  return normalise(lines.map(hidePrompt).join("\n"), box);
}

/** Collects each vendor's launches under a heading for each way of starting it. */
function recorder(box) {
  Object.assign(box.env, HOST_VARIABLES);
  const sections = {};
  return {
    sections,
    async run(title, vendors, args) {
      const { exitCode, stdout, stderr } = await box.run(args);
      expect(exitCode, `${title}: ${stdout}${stderr}`).toBe(0);
      for (const name of vendors) {
        // Rounds can start together, so the order of launches means nothing.
        const launches = box.takeLaunches(name).map((launch) => describeLaunch(launch, box));
        sections[name] = [...(sections[name] ?? []), `======== ${title}\n${launches.sort().join("\n\n")}`];
      }
    },
    async match(kind) {
      for (const name of Object.keys(sections))
        await matchSnapshot(`launch/${name}-${kind}`, sections[name].join("\n\n"), box);
    },
  };
}

async function launchAsSeats(seatFor) {
  const box = vendorBox();
  const record = recorder(box);
  const large = ["--request", box.write("large.json", { question: LARGE_QUESTION }), "--max-request-chars", "200000"];
  const workspace = ["--workspace", box.project];
  const consult = (title, vendors, args, fields = {}) => {
    box.config(vendors.map((name) => ({ ...seatFor(name), ...fields })));
    return record.run(title, vendors, ["consult", ...args, "--strict", "--seed", "pinned"]);
  };
  const once = ["--rounds", "1"];
  for (const vendors of TABLES) {
    await consult("two rounds", vendors, [QUESTION]);
    await consult("model and effort", vendors, [QUESTION, ...once], { model: "large", effort: "high" });
    await consult("workspace", vendors, [QUESTION, ...once, ...workspace]);
    await consult("large prompt", vendors, [...large, ...once]);
  }
  await consult("large prompt and workspace", ["kimi", "qoderclicn"], [...large, ...once, ...workspace]);
  box.behave("kimi", { version: "kimi, version 1.5" });
  await consult("beside or as the older kimi", ["kimi", "qwen"], [QUESTION, ...once]);
  return record;
}

test("each preset as a seat", async () => {
  const record = await launchAsSeats((name) => ({ extends: name }));
  await record.match("seat");
});

test("a user's copy of each 0.1.0 preset is launched as 0.1.0 launched it", async () => {
  const { sections } = await launchAsSeats((name) => JSON.parse(readFixture(`presets-0.1.0/${name}.json`)));
  // These are fixtures and not snapshots, so that updating the snapshots for a changed preset leaves them alone.
  for (const name of VENDORS)
    expect(`${sections[name].join("\n\n").trimEnd()}\n`).toBe(readFixture(`presets-0.1.0/launches/${name}.txt`));
});

test("claude and codex as agents", async () => {
  const box = vendorBox();
  const record = recorder(box);
  const vendors = ["claude", "codex"];
  const both = ["agent", "Why?", "--seat", "claude", "--seat", "codex"];
  for (const policy of ["read-only", "workspace-write", "full-access"])
    await record.run(policy, vendors, [...both, "--policy", policy]);

  box.config(vendors.map((name) => ({ extends: name, model: "large", effort: "high" })));
  box.write("skills/tidy/SKILL.md", "---\nname: tidy\ndescription: Tidy up.\n---\nBe tidy.\n");
  for (const name of vendors) {
    const extras = ["--instructions", "Be brief.", "--skills", "skills"];
    await record.run("model, effort, instructions and skills", [name], ["agent", "Why?", "--seat", name, ...extras]);
    await record.run("resumed", [name], ["agent", "And then?", "--resume", "last"]);
    await record.run("forked", [name], ["agent", "Or else?", "--fork", "last"]);
  }
  linkCodexAsNpmDoes(box);
  box.behave("codex", { version: "codex-cli 0.177.3" });
  await record.run("on the app-server", ["codex"], ["agent", "Why?", "--seat", "codex", "--policy", "workspace-write"]);
  await record.match("agent");
});

test("each preset as a thread and as a thread seat", async () => {
  const box = vendorBox({ threads: true });
  const record = recorder(box);
  let count = 0;
  for (const name of VENDORS) {
    const effort = ["gemini", "qwen", "opencode"].includes(name) ? [] : ["--effort", "high"];
    const model = { claude: "opus", codex: "gpt-5.5", gemini: "gemini-2.5-pro" }[name] ?? "large";
    const ways = [[], ["--model", model, ...effort, "--instructions", "Be brief."]];
    if (name !== "qoderclicn")
      ways.push(["--sandbox", "workspace-write"], ["--sandbox", "danger-full-access"], ["--plan"]);
    for (const flags of ways) {
      const start = ["thread", "start", `thread-${++count}`, "Why?", "--backend", name, "--wait", ...flags];
      await record.run(`thread ${flags.join(" ")}`.trim(), [name], start);
    }
    await box.run(["thread", "shutdown"]);
  }
  for (const vendors of TABLES) {
    box.config(vendors.map((name) => ({ kind: "thread", id: `held-${name}`, label: `Held ${name}`, backend: name })));
    const consult = ["consult", QUESTION, "--rounds", "1", "--strict"];
    await record.run("thread seat", vendors, consult);
    await record.run("thread seat with a workspace", vendors, [...consult, "--workspace", box.project]);
  }
  await record.match("thread");
});
