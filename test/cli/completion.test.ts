import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { findProgram } from "../../src/process/executable.js";
import { BIN, sandbox } from "../support/sandbox.js";

const RUN = "20260301-101500-abc123";
const findShell = (name) => findProgram(name, { env: process.env, cwd: "/", platform: process.platform })?.path;

function withCommand() {
  const box = sandbox();
  box.write(join(box.bin, "superbrain"), `#!/bin/sh\nexec node "${BIN}" "$@"\n`, 0o755);
  box.config([box.seat("mine"), "codex"], { tables: { deep: {}, quick: {} } });
  mkdirSync(join(box.state, "runs", RUN), { recursive: true });
  const runShell = async (name, ...args) =>
    (await execa(findShell(name), args, { cwd: box.project, env: box.env, extendEnv: false, input: "" })).stdout;
  return { box, runShell };
}

test.skipIf(!findShell("bash"))(
  "bash completes commands, options, seats, tables and runs, and runs nothing",
  async () => {
    const { box, runShell } = withCommand();
    const cases = {
      "thread ste": "steer",
      "review --fail-o": "--fail-on",
      "consult --seat mi": "mine",
      "batch --table = ": "deep quick",
      "show ''": `last ${RUN}`,
      "agent --resume ''": `last ${RUN}`,
      "consult -f ''": "",
      "consult '$(echo >ran)' '>' ran --effort me": "medium",
    };
    const lines = Object.keys(cases).map((words) => `try ${words}`);
    const script = `eval "$(superbrain completion bash)"
    try() { COMP_WORDS=(superbrain "$@"); COMP_CWORD=$#; _superbrain; echo "\${COMPREPLY[*]}"; }
    ${lines.join("\n")}
    echo *`;
    box.write("only.txt", "");
    expect((await runShell("bash", "--norc", "-c", script)).split("\n")).toEqual([...Object.values(cases), "only.txt"]);
  },
);

test.skipIf(!findShell("fish"))("fish completes tables with their seats, and file names", async () => {
  const { box, runShell } = withCommand();
  box.write("design.md", "");
  const script = `superbrain completion fish | source
    complete -C "superbrain consult --table d"; complete -C "superbrain consult -f des"`;
  expect(await runShell("fish", "--no-config", "-c", script)).toBe("deep\tmine, codex\ndesign.md");
});
