import { expect, test } from "vitest";
import { capture } from "../../src/process/capture.js";
import { isAlive } from "../../src/process/identity.js";

const shell = (script, options = {}) =>
  capture(
    { command: "/bin/sh", args: ["-c", script], cwd: "/", env: { PATH: "/usr/bin:/bin" } },
    { timeoutMs: 100_000, ...options },
  );

test("a command gets its input, and its output and exit code come back as they were", async () => {
  expect(await shell("cat; echo oops >&2; exit 3", { input: "你好\n" })).toEqual({
    stdout: "你好\n",
    stderr: "oops\n",
    ending: { code: 3, signal: null },
    ok: false,
  });
});

test("a descendant that holds the pipe is ended, and costs no output", async () => {
  const { ok, stdout } = await shell("sleep 600 & echo $!");
  expect([ok, stdout]).toEqual([true, expect.stringMatching(/^\d+\n$/)]);
  expect(isAlive(Number(stdout))).toBe(false);
});

test.each([
  ["timeout", "sleep 600", { timeoutMs: 50 }],
  ["cancelled", "sleep 600", { signal: AbortSignal.abort() }],
  ["output_limit", "yes", { maxBytes: 1000 }],
  ["output_limit", "printf 字字字; sleep 600", { maxBytes: 5 }],
  // The limit is for both streams together, and holds even if the program then exits with 0.
  ["output_limit", "printf 123456; printf 123456 >&2", { maxBytes: 10 }],
])("a command ends as %s: %s", async (ending, script, options) => {
  expect(await shell(script, options)).toMatchObject({ ending, ok: false });
});

test.each([
  ["/no/such/program", [], "ENOENT"],
  ["/bin/sh", ["x".repeat(3_000_000)], "E2BIG"],
  ["/bin/sh", ["\0"], "EINVAL"],
])("a program that cannot start is data, case %#", async (command, args, spawnError) => {
  expect((await capture({ command, args, cwd: "/", env: {} }, { timeoutMs: 100_000 })).ending).toMatchObject({
    spawnError,
  });
});

test("a program that passes the limit is stopped, and keeps its output up to there", async () => {
  const { ending, stdout } = await shell("printf 123456789; sleep 600", { maxBytes: 5 });
  expect([ending, stdout]).toEqual(["output_limit", "12345"]);
});

test("a program that closes its output early has not passed the limit", async () => {
  expect(await shell("echo done; exec >&- 2>&-; sleep 1")).toMatchObject({ ok: true, stdout: "done\n" });
});

test("a command that times out keeps what it had written", async () => {
  expect(await shell("echo half; sleep 600", { timeoutMs: 1000 })).toMatchObject({
    ending: "timeout",
    stdout: "half\n",
  });
});
