import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { connect } from "../mcp/client.js";
import { createRepository, SUM } from "../review/repository.js";
import { sandbox } from "../support/sandbox.js";
import { threadBox } from "../threads/thread-box.js";
import { LONG_AGO, withRoutines } from "./routine-box.js";

test("concurrent sweeps fire once, from anywhere, up to the cap; the run is never last", async () => {
  const box = withRoutines(sandbox());
  box.table({ alpha: {}, bravo: {} });
  box.write("app.log", "disk full\n");
  box.env.OWN_SETTING = "value-of-my-environment";
  const options = ["--every", "1h", "--max-per-day", "1", "-f", "app.log", "--rounds", "1"];
  await box.routine("add", "errors", "Why? DB_PASSWORD=Sunshine8", ...options);
  const mine = (await box.json(["consult", "Mine?", "--rounds", "1"])).json.id;

  const asCron = { cwd: box.home, env: { SUPERBRAIN_CONFIG: "" } };
  const sweeps = await Promise.all([1, 2, 3, 4].map(() => box.json(["routine", "run"], asCron)));
  const fired = sweeps.flatMap(({ json }) => json.results).filter(({ status }) => status !== "waiting");
  expect(fired).toMatchObject([{ routine: "errors", status: "complete", cause: "schedule" }]);
  expect(box.calls("alpha").map(({ prompt }) => prompt.includes("disk full"))).toEqual([false, true]);
  expect(box.audit(fired[0].run_id).routine).toBe("errors");
  expect(box.stored()).not.toMatch(/Sunshine8|value-of-my-environment/);

  const lasts = await Promise.all([box.json(["show", "last"]), box.json(["verdict", "last", "Fine."])]);
  expect(lasts.map(({ json }) => json.id)).toEqual([mine, mine]);

  box.editState("errors", LONG_AGO);
  expect(await box.sweep()).toEqual(["daily_cap"]);
  box.editState("errors", { spent: { day: "2020-01-01", runs: 1 } });
  expect(await box.sweep()).toEqual(["complete"]);
});

test("a routine does not overlap itself, and a killed sweep's event is not fired again", async () => {
  const box = withRoutines(sandbox());
  const gate = join(box.root, "gate");
  box.table({ alpha: { gate }, bravo: { gate } });
  await box.routine("add", "notes", "Sound?", "--on-file", "notes/*.md", "--rounds", "1");
  box.write("notes/first.md", "one\n");
  const watcher = box.run(["routine", "run", "--watch"]);
  await expect.poll(() => box.calls("alpha")).toHaveLength(1);

  box.write("notes/second.md", "two\n");
  const [meanwhile, removal] = await Promise.all([box.sweep(), box.routine("remove", "notes")]);
  expect([meanwhile, removal.error.code]).toEqual([["running"], "busy"]);
  watcher.kill("SIGKILL");
  await watcher;
  await expect.poll(box.survivors).toEqual([]);

  box.write(gate, "");
  expect(await box.sweep()).toEqual(["complete"]);
  expect(box.calls("alpha").map(({ prompt }) => /notes\/(\w+)/.exec(prompt)[1])).toEqual(["first", "second"]);
  expect((await box.routine("show", "notes")).firings).toMatchObject([
    { cause: "file notes/second.md", status: "complete" },
    { cause: "file notes/first.md", status: "failed", error: { message: "The process that ran it died." } },
  ]);
  await box.run(["resume", box.runIds()[0]]);
  expect((await box.routine("show", "notes")).firings[1]).toMatchObject({ status: "complete" });
});

test("a review skips an empty change, continues its own last review, and stays due while it cannot start", async () => {
  const box = withRoutines(createRepository());
  const config = box.table({ alpha: { findings: [SUM] }, bravo: { findings: [SUM] } });
  await box.routine("add", "nightly", "Rounding.", "--review", "--again", "--fail-on", "high", "--every", "1d");
  rmSync(config);
  const blocked = await box.run(["routine", "run"]);
  expect([blocked.exitCode, blocked.stdout]).toEqual([1, expect.stringMatching(/^nightly: blocked.*config\.json/)]);

  box.table({ alpha: { findings: [SUM] }, bravo: { findings: [SUM] } });
  expect((await box.run(["routine", "run"])).exitCode).toBe(5);
  await box.sweep("nightly", "--now");
  expect(box.audit().review).toMatchObject({ focus: "Rounding.", continues: box.runIds()[0] });

  box.git("checkout", "-q", "main");
  expect(await box.sweep("nightly", "--now")).toEqual(["skipped"]);
  const { runs_today, firings } = await box.routine("show", "nightly");
  expect([runs_today, firings.map(({ status }) => status)]).toEqual([2, ["skipped", "complete", "complete"]]);
});

test("a thread's turn outlives a killed sweep without being doubled, and is never last", async () => {
  const box = withRoutines(threadBox());
  await box.start("mine", "codex", "Hello");
  const { turn } = await box.wait("mine");
  await box.routine("add", "chores", "HOLD a", "--every", "1h", "--new-thread", "--backend", "claude");
  const killed = box.run(["routine", "run"]);
  await box.reached("claude", "HOLD a");
  killed.kill("SIGKILL");
  await killed;
  box.editState("chores", LONG_AGO);
  expect(await box.sweep()).toEqual(["running"]);

  box.open("a");
  const [{ thread_id }] = (await box.routine("show", "chores")).firings;
  await box.wait(thread_id);
  expect(await box.sweep()).toEqual(["complete"]);
  expect(box.prompts("claude")).toHaveLength(2);
  expect(box.status("last").name).toBe("mine");
  expect((await box.json(["show", "last"])).json.id).toBe(turn.id);

  await box.routine("add", "nudge", "HOLD never", "--cron", "0 9 * * *", "--thread", "mine", "--timeout", "0.5");
  await box.run(["routine", "add", "elsewhere", "Hi", "--every", "1h", "--thread", "mine"], { cwd: box.home });
  await box.send("mine", "HOLD b");
  expect(await box.sweep("nudge", "--now")).toEqual(["thread_busy"]);
  box.open("b");
  await box.wait("mine");
  expect((await box.routine("run", "nudge", "--now")).results).toMatchObject([
    { status: "failed", error: { message: "The turn was cancelled after 0.5 s." } },
  ]);

  await box.routine("disable", "nudge");
  const { client } = await connect(box, ["--threads"]);
  const status = await client.callTool({ name: "codex_app_server_status", arguments: {} });
  expect(JSON.parse(status.content[0].text).routines).toMatchObject({
    count: 2,
    enabledCount: 1,
    nextRuns: [{ name: "chores", intervalSeconds: 3600, lastStatus: "complete", nextRunAt: expect.any(String) }],
  });
});

test("mistakes are refused when a routine is added, and one damaged routine stops no other", async () => {
  const box = withRoutines(sandbox());
  box.table({ alpha: {}, bravo: {} });
  const refusals = {
    "one trigger": ["a", "Why?"],
    name: ["../a", "Why?", "--every", "1h"],
    "taken as the target": ["a", "--review", "Mind the locks.", "--every", "1h"],
    "no stdin": ["a", "Why?", "--every", "1h", "-f", "-"],
    "--choice does not apply to a review": ["a", "--review", "--every", "1h", "--choice", "x"],
    nobody: ["a", "Why?", "--every", "1h", "--seat", "nobody", "--seat", "alpha"],
  };
  for (const [message, args] of Object.entries(refusals))
    expect((await box.routine("add", ...args)).error.message).toContain(message);

  await Promise.all(["good", "bad"].map((name) => box.routine("add", name, "Why?", "--every", "1d", "--rounds", "1")));
  box.write(join(box.state, "routines/bad/state.json"), "{");
  expect((await box.sweep()).sort()).toEqual(["blocked", "complete"]);
  await box.routine("remove", "bad");
  expect(await box.routine("list")).toMatchObject({ routines: [{ name: "good" }], problems: [] });
});
