// The logic of the Windows and macOS code paths, which needs neither system to run.
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { stateFolder } from "../../src/base/state-folder.js";
import { userConfigPath } from "../../src/config/paths.js";
import { chooseSpawnOptions } from "../../src/process/child.js";
import { argumentProblem, findProgram } from "../../src/process/executable.js";
import { addDescendants, buildWindowsKillCommand, parsePsRows } from "../../src/process/tree.js";
import { buildWatchdogCommand } from "../../src/process/watchdog.js";
import { createCliBackend } from "../../src/seats/cli/backend.js";
import { eventsOf } from "../support/conformance.js";
import { sandbox } from "../support/sandbox.js";

function windows() {
  const box = sandbox();
  const folder = join(box.root, "npm");
  const host = {
    platform: "win32",
    cwd: box.project,
    env: { Path: `.;"${folder}"`, PATHEXT: ".EXE;.CMD", TMPDIR: box.tmp },
  } as const;
  return { host, put: (name, text = "") => box.write(join(folder, name), text), box };
}

describe("on Windows", () => {
  test("a program gets a hidden console, which it would lack if it were detached", () => {
    expect(chooseSpawnOptions("win32")).toEqual({ detached: false, windowsHide: true });
    expect(chooseSpawnOptions("darwin").detached).toBe(true);
  });

  test("an npm shim is bypassed for the script or program behind it", () => {
    const { host, put } = windows();
    const [node, script, native] = [
      put("node.exe"),
      put("node_modules/kimi/cli.js"),
      put("node_modules/claude/claude.exe"),
    ];
    put("kimi", "#!/bin/sh\n");
    put("kimi.cmd", '@ECHO off\r\nSET "_prog=node"\r\n"%_prog%"  "%dp0%\\node_modules\\kimi\\cli.js" %*\r\n');
    put("claude.cmd", '@"%~dp0\\node_modules\\claude\\claude.exe"   %*\r\n');
    expect(findProgram("kimi", host)).toMatchObject({ command: node, leadingArgs: [script], viaCmd: false });
    expect(findProgram("claude", host)).toMatchObject({ command: native, leadingArgs: [], viaCmd: false });
  });

  test("a batch file that cannot be bypassed never gets a cut prompt", async () => {
    const { host, put, box } = windows();
    put("ask.cmd", "@python ask.py %*\r\n");
    const seat = { ...box.seat("ask", { transport: "argv" }), executable: "ask" };
    const conversation = createCliBackend(seat, { host, maxOutputBytes: 1000 }).open();
    expect((await eventsOf(conversation, "two\nlines")).at(-1).error).toMatchObject({
      code: "prompt_too_large",
      message: expect.stringContaining("line break"),
    });
    expect(argumentProblem(findProgram("ask", host), ["x".repeat(9000)], "win32")).toContain("8000");
  });

  test("the working folder is never searched, and the tree is ended with taskkill", () => {
    const { host, box } = windows();
    box.write("codex.exe", "");
    expect(findProgram("codex", host)).toBeUndefined();
    expect(buildWindowsKillCommand(42, "D:\\Win")).toEqual([
      "D:\\Win\\System32\\taskkill.exe",
      ["/PID", "42", "/T", "/F"],
    ]);
    expect(buildWatchdogCommand("win32")[0]).toBe(process.execPath);
  });
});

test.each([
  ["linux", 131_071, 131_072],
  ["darwin", 400_000, 600_000],
  ["win32", 30_000, 33_000],
])("on %s an argument of %i bytes fits, and one of %i does not", (platform, fits, tooLong) => {
  const program = { path: "p", command: "p", leadingArgs: [], viaCmd: false };
  expect(argumentProblem(program, ["x".repeat(fits)], platform)).toBeUndefined();
  expect(argumentProblem(program, ["x".repeat(tooLong)], platform)).toBeDefined();
});

test("on macOS the tree is read from ps, with descendants that left the group and without zombies", () => {
  const rows = parsePsRows(
    "    1     0     1 Ss\n  700     1   700 S\n  701   700   700 Z\n  702   700   702 S+\n  703   702   702 R\n  800     1   800 S\n",
  );
  expect(addDescendants(rows, ({ group }) => group === 700)).toEqual([700, 702, 703]);
});

test.each([
  ["linux", { HOME: "/h" }, "/h/.local/state", "/h/.config"],
  ["linux", { HOME: "/h", XDG_STATE_HOME: "/s", XDG_CONFIG_HOME: "/c" }, "/s", "/c"],
  ["darwin", { HOME: "/h" }, "/h/Library/Application Support", "/h/.config"],
  ["win32", { USERPROFILE: "/h" }, "/h/AppData/Local", "/h/AppData/Roaming"],
  ["win32", { LOCALAPPDATA: "/l", APPDATA: "/r" }, "/l", "/r"],
])("on %s with %o, state and config have their usual places", (platform, env, state, config) => {
  const host = { platform, env, cwd: "/" };
  expect([stateFolder(host), userConfigPath(host)]).toEqual([
    join(state, "superbrain"),
    join(config, "superbrain", "config.json"),
  ]);
});
