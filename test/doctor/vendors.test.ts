import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { checkVersion } from "../../src/doctor/version.js";
import { readPreset } from "../../src/seats/presets.js";
import { cliSeatSchema } from "../../src/seats/schemas/cli.js";
import { sandbox } from "../support/sandbox.js";

test.each([
  ["2.9.0 (Claude Code)", "ok"],
  ["codex-cli 2.8.100", "ok"],
  ["2.10.0", "warning"],
  ["GitHub Copilot CLI 2.9.1.", "warning"],
  ["nightly", "ok"],
  // The Python kimi has numbers of its own.
  ["kimi, version 1.99.0", "warning"],
])("with 2.9.0 tested, %s is %s", (stdout, status) => {
  const seat = cliSeatSchema.parse({ ...readPreset("kimi"), tested_version: "2.9.0" });
  const check = checkVersion(seat, { ok: true, stdout, stderr: "", ending: { code: 0, signal: null } });
  expect(check.status).toBe(status);
  expect(check.message).toMatch(status === "ok" ? stdout : /is newer than \d/);
});

test("doctor --live finds a tool by the call that is reported, or by what it read", async () => {
  const box = sandbox();
  const events = [
    { role: "assistant", tool_calls: [{ id: "1", function: { name: "Read" } }] },
    { role: "assistant", content: "OK" },
  ];
  const commands = { "provider list": { stdout: "type=kimi" } };
  box.install("kimi", { commands, stdout: events.map((event) => `${JSON.stringify(event)}\n`).join("") });
  const read = `console.log(fs.readFileSync(/read (\\S+word.txt)/.exec(fs.readFileSync(0, "utf8"))[1], "utf8"))`;
  box.config(["kimi", { ...box.seat("reader"), args: ["-e", read] }, box.seat("plain")]);

  const { json } = await box.json(["doctor", "--live"]);

  expect(json.seats.map(({ usable, checks }) => ({ usable, ...checks.at(-2) }))).toMatchObject([
    { usable: false, name: "tool use", status: "problem", message: "it called Read" },
    { usable: true, name: "tool use", status: "warning", message: "it read a file" },
    { usable: true, name: "tool use", status: "ok" },
  ]);
  expect(readdirSync(box.tmp)).toEqual([]);
});
