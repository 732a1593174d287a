import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { sandbox } from "../support/sandbox.js";

const claudeWith = (loggedIn, script = {}) => ({
  format: "claude-json",
  commands: {
    "auth status": { stdout: JSON.stringify({ loggedIn, email: "someone@example.com" }), exit: loggedIn ? 0 : 1 },
  },
  ...script,
});

test("doctor checks each seat without a model call, gives fixes, and says what it did not check", async () => {
  const box = sandbox();
  box.install("claude", claudeWith(true));
  box.install("kimi", { commands: { "provider list": { stdout: "No providers configured.\n" } } });
  const { exitCode, stdout } = await box.run(["doctor"]);
  expect(exitCode).toBe(1);
  expect(stdout).toMatch(
    /not checked.*--live.*Claude \(claude\): usable.*1\.0\.0.*npm install -g @openai\/codex.*not logged in.*kimi login.*1 of 4 seats usable/s,
  );
  expect(stdout).not.toContain("someone@");
  expect(box.calls("claude")).toEqual([]);
});

test("doctor says which login wins", async () => {
  const box = sandbox();
  box.install("claude", claudeWith(true));
  const { exitCode, stdout } = await box.run(["doctor", "--seat", "claude"], {
    env: { ANTHROPIC_API_KEY: "sk-ant-dummy" },
  });
  expect(exitCode).toBe(0);
  expect(stdout).toMatch(/ANTHROPIC_API_KEY is set and overrides.*billed.*Unset/s);
});

test("doctor names a missing interpreter, a program off PATH, and a Node that is too old", async () => {
  const box = sandbox();
  box.write(join(box.bin, "codex"), "#!/usr/bin/env no-such-runtime\n", 0o755);
  box.write(join(box.home, ".local/bin/claude"), "#!/bin/sh\n", 0o755);
  box.write(join(box.bin, "kimi"), "#!/usr/bin/env node\n", 0o755);
  box.config(["claude", "codex", { extends: "kimi", min_node: "999.0" }]);
  const { json } = await box.json(["doctor"]);
  expect(json.seats.map(({ checks }) => checks.at(-1))).toMatchObject([
    {
      status: "problem",
      message: expect.stringMatching(/\.local\/bin\/claude is not on PATH/),
      hint: expect.stringContaining("PATH"),
    },
    { status: "problem", message: expect.stringContaining("no-such-runtime") },
    { status: "problem", message: expect.stringContaining("needs Node 999.0") },
  ]);
});

test("doctor --live finds a seat whose --version works and whose calls do not", async () => {
  const box = sandbox();
  box.install("claude", claudeWith(true, { stdout: "", stderr: "error: 429 quota exhausted\n", exit: 1 }));
  box.install("qwen");
  box.config(["claude", "qwen"]);
  expect((await box.run(["doctor"])).exitCode).toBe(0);
  const { exitCode, json } = await box.json(["doctor", "--live"]);
  expect([exitCode, json.seats.map(({ usable }) => usable)]).toEqual([1, [false, true]]);
  expect(json.seats[0].checks.at(-1).message).toContain("rate_limited");
  expect(box.calls("qwen")).toHaveLength(1);
});

test("seats lists what is installed, and init writes a config of it that consult then uses", async () => {
  const box = sandbox();
  expect((await box.run(["init"])).stderr).toContain("superbrain demo");
  box.install("claude", claudeWith(true));
  box.install("qwen");
  const { seats } = (await box.json(["seats"])).json;
  expect(seats.filter(({ installed }) => installed).map(({ id }) => id)).toEqual(["claude", "qwen"]);

  const { path } = (await box.json(["init"])).json;
  expect(JSON.parse(readFileSync(path, "utf8"))).toMatchObject({ schema_version: 1, seats: ["claude", "qwen"] });
  expect((await box.json(["consult", "Q"])).json).toMatchObject({ status: "complete", config_path: path });
  expect((await box.run(["init"])).stderr).toContain("--force");
  expect((await box.run(["init", "--force"])).exitCode).toBe(0);
});
