import { stripVTControlCharacters } from "node:util";
import stringWidth from "string-width";
import { expect, test } from "vitest";
import { buildProgram } from "../../src/cli/program.js";
import { sandbox } from "../support/sandbox.js";

// Node cannot open a terminal by itself, so the pipes are told that they are one, 60 columns wide.
const AS_TERMINAL =
  "--import=data:text/javascript,[process.stdout,process.stderr].map(s=>Object.assign(s,{isTTY:true,columns:60}))";
const COLOUR = new RegExp(`${"\x1b"}\\[\\d+m`);

function consultInTerminal(env = {}) {
  const box = sandbox();
  const text = `POSITION: ${"先用 SQLite，等写入变多再迁移。".repeat(8)}`;
  box.config([box.seat("alpha", { text }, { label: "通义千问" }), box.seat("bravo")]);
  return box.run(["consult", "用哪个？"], { env: { NODE_OPTIONS: AS_TERMINAL, ...env } });
}

test("a terminal gets a live line a seat, in columns that Chinese does not upset, and a digest that fits", async () => {
  const { stdout, stderr } = await consultInTerminal();
  expect(stderr).toMatch(COLOUR);
  const rows = stripVTControlCharacters(stderr).match(/✓ (通义千问|Bravo) +round 2 +[\d.]+ s {2}answered/g);
  expect(new Set(rows.map((row) => row.slice(2, 4)))).toEqual(new Set(["通义", "Br"]));
  expect(new Set(rows.map((row) => stringWidth(row))).size).toBe(1);
  expect(Math.max(...stdout.split("\n").map((line) => stringWidth(line)))).toBeLessThanOrEqual(60);
});

test("NO_COLOR is honoured", async () => {
  const { stdout, stderr } = await consultInTerminal({ NO_COLOR: "1" });
  expect(stdout + stderr).not.toMatch(COLOUR);
});

test("--help groups the commands, and each has examples", async () => {
  const box = sandbox();
  expect((await box.run(["--help"])).stdout).toMatch(/Ask the table:\n {2}review.*Set up:/s);
  for (const command of buildProgram().commands) {
    let help = "";
    command.configureOutput({ writeOut: (text) => (help += text) }).outputHelp();
    expect(help).toMatch(new RegExp(`Examples:\n.*superbrain ${command.name()}`));
  }
  expect((await box.run(["help", "thread", "start"])).stdout).toMatch(/^Usage: superbrain thread start/);
  expect((await box.run(["--version"])).stdout).toMatch(/^\d+\.\d+\.\d+$/);
});

test("every command's help fits in 80 columns", () => {
  const listAll = (command) => [command, ...command.commands.flatMap(listAll)];
  let help = "";
  for (const command of listAll(buildProgram()))
    command.configureOutput({ writeOut: (text) => (help += text), getOutHelpWidth: () => 80 }).outputHelp();
  expect(help.split("\n").filter((row) => row.length > 80)).toEqual([]);
});

test("in a terminal, a review says how to go on, and a dry run ends with its summary", async () => {
  const box = sandbox();
  const text = JSON.stringify({ findings: [{ title: "It divides by zero" }] });
  box.table({ alpha: { text }, bravo: { text } });
  const options = { input: "--- /dev/null\n+++ b/a.js\n@@ -0,0 +1 @@\n+1 / 0\n", env: { NODE_OPTIONS: AS_TERMINAL } };
  const { stderr } = await box.run(["review", "-", "--rounds", "1"], options);
  expect(stderr).toContain(`\nsuperbrain dismiss ${box.runIds()[0]} FINDING`);
  expect((await box.run(["review", "-", "--dry-run"], options)).stdout).toMatch(/1 \/ 0.*Dry run: nothing was sent/s);
  expect((await box.run(["dismiss", "F1", "It cannot."])).stderr).toContain("superbrain dismiss last F1");
});
