import { mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { pidScope } from "../../src/process/identity.js";
import { BIN, sandbox } from "../support/sandbox.js";

const lines = (...values) => values.map((value) => `${JSON.stringify(value)}\n`).join("");

/** Seats `odd` beside two sound seats for one round, and checks that nothing is left behind. */
async function withOddSeat(script, { args = [], fields = {}, ...options } = {}) {
  const box = sandbox();
  box.config([
    box.seat("odd", script, fields),
    box.seat("alpha", {}, { timeout_s: 100 }),
    box.seat("bravo", {}, { timeout_s: 100 }),
  ]);
  const result = await box.json(["consult", "Q", "--rounds", "1", ...args], options);
  expect(box.survivors()).toEqual([]);
  expect(readdirSync(box.tmp)).toEqual([]);
  expect(result.json.seats.slice(1).map(({ rounds }) => rounds[0].ok)).toEqual([true, true]);
  return { ...result, box, round: result.json.seats[0].rounds[0] };
}

describe("processes", () => {
  test("a seat that hangs times out, naming the setting", async () => {
    const { round, json } = await withOddSeat({ hang: true, child: "group" }, { fields: { timeout_s: 1.5 } });
    expect(round.error).toEqual({
      code: "timeout",
      message: "No answer within 1.5 s.",
      hint: expect.stringContaining("timeout_s"),
    });
    expect(json.status).toBe("partial");
  });

  test.each(["group", "escaped", "pipe"])("a stubborn seat and its %s child are killed", async (child) => {
    const box = sandbox();
    box.table({ odd: { hang: true, ignoreSignals: true, child, stubbornChild: true }, alpha: {} });
    const running = box.run(["consult", "Q"]);
    await expect.poll(() => box.calls("odd")).toHaveLength(1);
    expect(box.survivors()).toEqual(expect.arrayContaining(box.pids("odd")));
    running.kill("SIGTERM");
    await running;
    expect(box.survivors()).toEqual([]);
  });

  test.each([
    ["claude-json", { linger: true }],
    ["codex-jsonl", { linger: true, child: "pipe" }],
    ["kimi-jsonl", { linger: true }],
    ["text", { linger: true, closeStdout: true }],
    ["text", { child: "pipe" }],
    ["text", { child: "escaped" }],
  ])("a %s answer counts although something lives on: %o", async (format, script) => {
    expect((await withOddSeat({ format, text: "Done.", ...script })).round).toMatchObject({ ok: true, text: "Done." });
  });

  test.each([
    ["text", { flood: "stdout" }],
    ["text", { flood: "stderr" }],
    ["claude-json", { flood: "stdout" }],
    ["codex-jsonl", { flood: "stdout", floodWith: '{"type":"noise"}\n'.repeat(1000) }],
  ])("a %s seat that floods hits the byte limit", async (format, script) => {
    const { round } = await withOddSeat({ format, ...script });
    expect(round.error).toMatchObject({
      code: "output_limit",
      message: expect.stringContaining("2,000,000"),
      hint: expect.stringContaining("max_output_bytes"),
    });
  });

  test("the limit counts bytes, not characters", async () => {
    expect(
      (await withOddSeat({ text: "字".repeat(400) }, { args: ["--max-output-bytes", "1000"] })).round.error.code,
    ).toBe("output_limit");
  });

  describe("a prompt too large for a pipe or an argument", () => {
    const large = { args: ["-f", "-", "--max-request-chars", "200000"], input: "长".repeat(100_000) };

    test("does no harm when the seat exits without reading it", async () => {
      expect((await withOddSeat({ readStdin: false, stdout: "", exit: 3 }, large)).round.error.code).toBe(
        "exit_failure",
      );
    });

    test("is refused for a custom argv seat before it starts", async () => {
      const { round, box } = await withOddSeat({ transport: "argv" }, large);
      expect(round.error).toMatchObject({ code: "prompt_too_large", hint: expect.stringContaining("stdin") });
      expect(box.pids("odd")).toEqual([]);
    });

    test("reaches the argv presets whole by another route", async () => {
      const box = sandbox();
      box.install("kimi", { format: "kimi-jsonl", transport: "argv" });
      box.install("qoderclicn", { format: "claude-json", transport: "argv" });
      const { json } = await box.json(
        ["consult", "Q", "--rounds", "1", "--seat", "kimi", "--seat", "qoderclicn", ...large.args],
        { input: large.input },
      );
      expect(json.status).toBe("complete");
      expect(Object.values(box.calls("kimi")[0].files).join()).toContain(large.input);
      expect(box.calls("qoderclicn")[0].prompt).toContain(large.input);
    });
  });

  test("an argv seat that reads stdin does not hang, nor do we on an idle pipe", async () => {
    expect((await withOddSeat({ transport: "argv" }, { stdin: "pipe" })).round.ok).toBe(true);
  });

  test("a seat that is killed is an exit failure, whatever it had printed", async () => {
    const { round } = await withOddSeat({ text: "Half an ans", signal: "SIGKILL" });
    expect(round).toMatchObject({
      ok: false,
      partial_text: "Half an ans",
      error: { code: "exit_failure", message: expect.stringContaining("SIGKILL") },
    });
  });

  test.each([
    ["SIGINT", 130],
    ["SIGTERM", 143],
    ["SIGHUP", 129],
  ])("%s ends the seats and keeps every finished answer", async (signal, exitCode) => {
    const box = sandbox();
    box.table({ alpha: {}, odd: { hang: true, child: "group" } });
    const running = box.run(["consult", "Q"]);
    await expect
      .poll(() => box.calls("odd").length > 0 && box.journal().some(({ type }) => type === "call_finished"))
      .toBe(true);
    running.kill(signal);
    expect(await running).toMatchObject({ exitCode, stdout: expect.stringContaining("View number 1") });
    expect((await running).stdout.match(/superbrain resume/g)).toHaveLength(1);
    expect(box.audit()).toMatchObject({
      status: "failed",
      stopped: { reason: "signal", message: expect.stringContaining(signal) },
      seats: [{ rounds: [{ ok: true }] }, { rounds: [{ error: { code: "cancelled" } }] }],
    });
    expect([box.survivors(), readdirSync(box.tmp)]).toEqual([[], []]);
  });

  test.each(["process", "group"])(
    "after SIGKILL to our %s the watchdog ends the seats and settles the record",
    async (target) => {
      const box = sandbox();
      box.table({
        alpha: { hang: true, child: "escaped" },
        odd: { hang: true, ignoreSignals: true, child: "group", stubbornChild: true },
      });
      const running = box.run(["consult", "Q"], { detached: true });
      await expect.poll(() => box.calls("odd").length + box.calls("alpha").length).toBe(2);
      expect(box.audit().status).toBe("running");
      process.kill(target === "group" ? -running.pid : running.pid, "SIGKILL");
      await expect.poll(() => [box.survivors(), readdirSync(box.tmp)]).toEqual([[], []]);
      expect(box.audit()).toMatchObject({ status: "failed", stopped: { reason: "owner_died" } });
    },
  );

  test("a later start sweeps a dead process's folders, and no others", async () => {
    const box = sandbox();
    box.table({ alpha: {}, bravo: {} });
    const gone = box.run(["--version"]);
    await gone;
    const kept = [
      `superbrain-seat-${process.pid}-${pidScope()}-aaaaaa`,
      `superbrain-seat-${gone.pid}-elsewhere-aaaaaa`,
      "superbrain-notes",
    ];
    const dead = ["aaaaaa", `${gone.pid}-aaaaaaaaaaaa`].map(
      (end) => `superbrain-seat-${gone.pid}-${pidScope()}-${end}`,
    );
    for (const name of [...kept, ...dead]) mkdirSync(join(box.tmp, name, "inner"), { recursive: true });
    await box.run(["consult", "Q"]);
    expect(readdirSync(box.tmp).sort()).toEqual(kept.sort());
  });

  test.each([
    ["its environment", undefined],
    ["an empty environment", {}],
  ])("a seat that consults with %s is refused", async (_, runEnv) => {
    const { round } = await withOddSeat({
      run: ["/bin/sh", "-c", 'cd /; "$@"', "sh", process.execPath, BIN, "consult", "Help"],
      runEnv,
    });
    expect(round.text).toMatch(/inner exit 2: .*A seat cannot start a consultation/);
  });
});

describe("time limits", () => {
  test("--grace gives up on the rest once the quorum has answered", async () => {
    const { round } = await withOddSeat({ hang: true }, { args: ["--grace", "0.2"] });
    expect(round.error).toMatchObject({ code: "timeout", hint: expect.stringContaining("--grace") });
  });

  test("the total limit holds over a seat's own", async () => {
    const box = sandbox();
    box.table({ alpha: { hang: true }, bravo: { hang: true } });
    const { exitCode, json } = await box.json(["consult", "Q", "--total-timeout", "0.5"]);
    expect(exitCode).toBe(1);
    expect(json.stopped.reason).toBe("total_timeout");
    expect(json.seats[0].rounds[0].error).toMatchObject({
      code: "timeout",
      hint: expect.stringContaining("--total-timeout"),
    });
  });

  test("a slow seat in round 1 leaves round 2 its time", async () => {
    const box = sandbox();
    box.table({ alpha: {}, bravo: {}, odd: { hang: true } });
    const { json } = await box.json(["consult", "Q", "--total-timeout", "14"]);
    expect(json.status).toBe("partial");
    expect(json.seats[2].rounds[0].error.message).toContain("kept for round 2");
  });

  test("a time-out says what the seat was struggling with", async () => {
    const box = sandbox();
    const gate = join(box.root, "gate");
    const retry = lines({ type: "system", subtype: "api_retry", error_status: 529, error: "overloaded" });
    box.table({ odd: { format: "claude-json", first: retry, hang: true }, alpha: { gate }, bravo: {} });
    const running = box.json(["consult", "Q", "--grace", "0"]);
    await expect
      .poll(() => box.runIds().length > 0 && box.journal().some(({ event }) => event?.type === "notice"))
      .toBe(true);
    box.write(gate, "");
    expect((await running).json.seats[0].rounds[0].error.message).toContain("529 overloaded");
  });
});

describe("output", () => {
  const result = { type: "result", subtype: "success", is_error: false, result: "答案\u2028是 42 😀" };

  test.each([
    [
      "an API error labelled a success",
      { format: "claude-json", stdout: lines({ ...result, is_error: true, result: "API Error: 429 slow down" }) },
      "rate_limited",
      "slow down",
    ],
    ["exit 0 with no answer", { stdout: " \n" }, "empty_answer", "without printing"],
    ["a quota notice", { text: "You've hit your usage limit. Try again at 4pm." }, "rate_limited", "4pm"],
    [
      "a reason on stdout",
      { format: "kimi-jsonl", stdout: "Weekly usage limit reached; resets Monday\n", exit: 1 },
      "rate_limited",
      "resets Monday",
    ],
    ["Kimi's answer before a bad exit", { format: "kimi-jsonl", exit: 1 }, "exit_failure", "code 1"],
    [
      "a key that Codex keeps retrying",
      {
        format: "codex-jsonl",
        hang: true,
        first: lines({ type: "error", message: "Reconnecting... 1/50 (unexpected status 401 Unauthorized)" }).repeat(3),
      },
      "not_logged_in",
      "401",
    ],
    ["the wrong format", { format: "codex-jsonl", stdout: "Just prose.\n" }, "unparseable", "codex-jsonl"],
    [
      "Qoder's exhausted credits",
      {
        format: "claude-json",
        stdout: lines({ type: "result", subtype: "error_during_execution", errors: ["None left"], error_code: 118 }),
      },
      "rate_limited",
      "None left",
    ],
  ])("%s is a failure", async (_, script, code, reason) => {
    expect((await withOddSeat(script)).round).toMatchObject({
      ok: false,
      error: { code, message: expect.stringContaining(reason) },
    });
  });

  const think = { type: "think", think: "Hmm." };
  test.each([
    ["in pieces that split characters", { format: "claude-json", stdout: lines(result), chunkBytes: 2 }],
    ["behind a spinner", { format: "claude-json", stdout: `Loading /\r${lines(result)}` }],
    [
      "after a deeply nested tool call",
      {
        format: "claude-json",
        stdout: `{"type":"assistant","message":{"content":[{"type":"tool_use","input":${"[".repeat(9000)}${"]".repeat(9000)}}]}}\n${lines(result)}`,
      },
    ],
    ["as an array", { format: "claude-json", stdout: JSON.stringify([{ type: "system" }, result]) }],
    ["over several lines", { format: "claude-json", stdout: `Welcome\n${JSON.stringify(result, null, 2)}\n` }],
    [
      "as Kimi's blocks",
      {
        format: "kimi-jsonl",
        stdout: lines({ role: "assistant", content: [think, { type: "text", text: result.result }] }),
      },
    ],
    [
      "after a hook's output",
      { format: "kimi-jsonl", first: lines({ role: "assistant", content: "hook says hi" }), text: result.result },
    ],
    [
      "after a reconnect",
      {
        format: "codex-jsonl",
        first: lines({ type: "error", message: "Reconnecting... 1/5 (401)" }),
        text: result.result,
      },
    ],
    ["as text with a BOM and CRLF", { stdout: `\ufeff${result.result}\r\n` }],
  ])("an answer %s arrives whole", async (_, script) => {
    expect((await withOddSeat(script)).round).toMatchObject({ ok: true, text: result.result });
  });

  test("noise around the output is ignored, and kept as diagnostics", async () => {
    const stdout = `\ufeff{"type":"new.thing"}\r\nUpdate available!\r\nnull\r\n42\r\n\r\n{"cut\r\n${JSON.stringify(result)}\r\n`;
    const { round } = await withOddSeat({ format: "claude-json", stdout });
    expect(round).toMatchObject({
      ok: true,
      text: result.result,
      diagnostics: ["Update available!", "null", "42", '{"cut'],
    });
  });

  test("a bad exit after a complete result leaves the answer standing, with a warning", async () => {
    const { round } = await withOddSeat({
      format: "codex-jsonl",
      text: "POSITION: Yes.",
      stderr: "error: MCP server crashed\n",
      exit: 1,
    });
    expect(round).toMatchObject({ ok: true, warnings: [expect.stringMatching(/code 1.*MCP server crashed/)] });
  });
});

describe("environment", () => {
  test("seats lose the host's markers and keep its proxy and gateway", async () => {
    const kept = {
      HTTPS_PROXY: "http://127.0.0.1:9",
      ANTHROPIC_BASE_URL: "http://127.0.0.1:9",
      CLAUDE_CODE_USE_BEDROCK: "1",
    };
    const { box } = await withOddSeat(
      {},
      { env: { CLAUDECODE: "1", CLAUDE_CODE_ENTRYPOINT: "cli", CODEX_THREAD_ID: "t", ...kept } },
    );
    const [{ env, cwd }] = box.calls("odd");
    expect(env).toMatchObject({ ...kept, PWD: cwd });
    expect(
      Object.keys(env).filter((name) => /^(CLAUDECODE|CLAUDE_CODE_ENTRYPOINT|CODEX_THREAD_ID)$/.test(name)),
    ).toEqual([]);
  });

  test.each([
    [{ CODEX_SANDBOX_NETWORK_DISABLED: "1" }, "error: connect ECONNREFUSED"],
    [{}, "Error: failed to initialize: Read-only file system (os error 30)"],
  ])("Codex's sandbox gets one diagnosis: %o", async (env, stderr) => {
    const box = sandbox();
    const blocked = { stdout: "", stderr, exit: 1 };
    box.table({ alpha: blocked, bravo: blocked, cosmo: blocked });
    const { stdout } = await box.run(["consult", "Q"], { env });
    expect(stdout.match(/outside its sandbox/g)).toHaveLength(1);
    expect(stdout).not.toContain("Fix:");
  });

  test("a rejected option is dropped only if the seat is safe without it", async () => {
    const fields = { args: ["--no-tools"], optional_args: [["--quiet"], ["--no-history", "always"]] };
    const dropped = await withOddSeat({ rejects: ["--no-history"], text: "POSITION: Yes." }, { fields });
    expect(dropped.round).toMatchObject({ ok: true, warnings: [expect.stringContaining("--no-history")] });
    expect(dropped.box.calls("odd").map(({ args }) => args)).toEqual([["--no-tools", "--quiet"]]);

    const refused = await withOddSeat({ rejects: ["--no-tools"] }, { fields });
    expect(refused.round.error.hint).toMatch(/rejects --no-tools.*tools/);
    expect(refused.box.calls("odd")).toEqual([]);
  });

  test("the other program called kimi works too", async () => {
    const box = sandbox();
    box.install("kimi", {
      format: "kimi-jsonl",
      rejects: ["-p"],
      commands: { "--version": { stdout: "kimi, version 1.9\n" } },
    });
    box.config(["kimi", box.seat("alpha")]);
    expect((await box.json(["consult", "Q"])).json.status).toBe("complete");
    expect(box.calls("kimi").map(({ args }) => args[0])).toEqual(["--print", "--print"]);
  });

  test("a program whose interpreter is missing, or a temporary folder that is, fails that seat with a fix", async () => {
    const box = sandbox();
    const executable = box.write("broken", "#!/no/such/python\n", 0o755);
    box.config([{ ...box.seat("odd"), executable }, box.seat("alpha")]);
    expect((await box.json(["consult", "Q"])).json.seats[0].rounds[0].error).toMatchObject({
      code: "not_installed",
      message: expect.stringContaining("interpreter"),
    });
    expect(
      (await box.json(["consult", "Q"], { env: { TMPDIR: join(box.root, "none") } })).json.seats[1].rounds[0].error
        .hint,
    ).toContain("TMPDIR");
  });
});
