import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { addFromFlags } from "../../src/cli/routine-flags.js";
import { removeRoutine, setEnabled } from "../../src/routines/manage.js";
import { findRun } from "../../src/runs/stored-run.js";
import { removeThread } from "../../src/threads/client/removal.js";
import { serveThreads } from "../mcp/threads/local-server.js";
import { createRepository, SUM } from "../review/repository.js";
import { sandbox } from "../support/sandbox.js";
import { localThreadBox } from "../threads/local-owner.js";
import { LONG_AGO, now, withRoutines } from "./routine-box.js";

test("concurrent sweeps fire once, from anywhere, up to the cap; the run is never last", async () => {
  const box = withRoutines(sandbox());
  box.table({ alpha: {}, bravo: {} });
  box.write("app.log", "disk full\n");
  box.env.OWN_SETTING = "value-of-my-environment";
  const options = ["--every", "1h", "--max-per-day", "1", "-f", "app.log", "--rounds", "1"];
  await box.routine("add", "errors", "Why? DB_PASSWORD=Sunshine8", ...options);
  const mine = (await box.json(["consult", "Mine?", "--rounds", "1"])).json.id;

  const asCron = { cwd: box.home, env: { SUPERBRAIN_CONFIG: "" } };
  const sweeps = await Promise.all([1, 2, 3].map(() => box.json(["routine", "run"], asCron)));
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
  await box.add("notes", "Sound?", { onFile: "notes/*.md" }, ["--rounds=1"]);
  box.write("notes/first.md", "one\n");
  const watcher = box.run(["routine", "run", "--watch"]);
  await expect.poll(() => box.calls("alpha")).toHaveLength(1);

  box.write("notes/second.md", "two\n");
  expect(await box.sweep()).toEqual(["running"]);
  expect(() => removeRoutine("notes", box.host)).toThrow(expect.objectContaining({ code: "busy" }));
  watcher.kill("SIGKILL");
  await watcher;
  await expect.poll(box.survivors).toEqual([]);

  box.write(gate, "");
  expect(await box.sweep()).toEqual(["complete"]);
  expect(box.calls("alpha").map(({ prompt }) => /notes\/(\w+)/.exec(prompt)[1])).toEqual(["first", "second"]);
  expect(box.show("notes").firings).toMatchObject([
    { cause: "file notes/second.md", status: "complete" },
    { cause: "file notes/first.md", status: "failed", error: { message: "The process that ran it died." } },
  ]);
  await box.run(["resume", box.runIds()[0]]);
  expect(box.show("notes").firings[1]).toMatchObject({ status: "complete" });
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
  await box.sweep(now("nightly"));
  expect(box.audit().review).toMatchObject({ focus: "Rounding.", continues: box.runIds()[0] });

  box.git("checkout", "-q", "main");
  expect(await box.sweep(now("nightly"))).toEqual(["skipped"]);
  const { runs_today, firings } = await box.routine("show", "nightly");
  expect([runs_today, firings.map(({ status }) => status)]).toEqual([2, ["skipped", "complete", "complete"]]);
});

test("a thread's turn outlives a killed sweep without being doubled, and is never last", async () => {
  const box = withRoutines(localThreadBox());
  await box.start("mine", "codex", "Hello");
  const { turn } = await box.wait("mine");
  await box.add("chores", "HOLD a", { every: "1h", newThread: true, backend: "claude" });
  const killed = box.run(["routine", "run"]);
  await box.reached("claude", "HOLD a");
  killed.kill("SIGKILL");
  await killed;
  box.editState("chores", LONG_AGO);
  expect(await box.sweep()).toEqual(["running"]);

  box.open("a");
  const [{ thread_id }] = box.show("chores").firings;
  await box.wait(thread_id);
  expect(await box.sweep()).toEqual(["complete"]);
  expect(box.prompts("claude")).toHaveLength(2);
  expect(box.status("last").name).toBe("mine");
  expect(findRun("last", box.host).audit.id).toBe(turn.id);

  await box.routine("add", "nudge", "HOLD never", "--cron", "0 9 * * *", "--thread", "mine", "--timeout", "0.1");
  await addFromFlags("elsewhere", "Hi", { every: "1h", thread: "mine" }, [], { ...box.host, cwd: box.home });
  await box.send("mine", "HOLD b");
  expect(await box.sweep(now("nudge"))).toEqual(["thread_busy"]);
  box.open("b");
  await box.wait("mine");
  expect((await box.routine("run", "nudge", "--now")).results).toMatchObject([
    { status: "failed", error: { message: "The turn was cancelled after 0.1 s." } },
  ]);

  await setEnabled("nudge", false, box.host);
  const { call } = await serveThreads(box);
  expect((await call("codex_app_server_status")).routines).toMatchObject({
    count: 2,
    enabledCount: 1,
    nextRuns: [{ name: "chores", intervalSeconds: 3600, lastStatus: "complete", nextRunAt: expect.any(String) }],
  });
});

test("a routine says why its thread takes no turn", async () => {
  const box = withRoutines(localThreadBox());
  await box.start("mine", "codex", "HOLD never");
  await box.send("mine", "Later", { ifBusy: "queue" });
  await box.add("nudge", "Go on", { every: "1h", thread: "mine" });
  await box.restartOwner();
  expect(await box.results()).toMatchObject([{ reason: "thread_busy", message: expect.stringContaining("on hold") }]);
  await removeThread("mine", { force: true }, box.host);
  expect(await box.sweep()).toEqual(["blocked"]);
  expect(box.show("nudge").firings[0].error.message).toContain("has been removed");
});

test("mistakes are refused when a routine is added, and one damaged routine stops no other", async () => {
  const box = withRoutines(sandbox());
  box.table({ alpha: {}, bravo: {} });
  const every = "1h";
  const refusals = {
    "one trigger": ["a", "Why?", {}],
    name: ["../a", "Why?", { every }],
    "taken as the target": ["a", undefined, { every, review: "Mind the locks." }],
    "no stdin": ["a", "Why?", { every }, ["--file=-"]],
    "--choice does not apply to a review": ["a", undefined, { every, review: true }, ["--choice=x"]],
    nobody: ["a", "Why?", { every }, ["--seat=nobody", "--seat=alpha"]],
    codex: ["a", "Why?", { every, newThread: true }],
  };
  for (const [message, args] of Object.entries(refusals)) await expect(box.add(...args)).rejects.toThrow(message);

  for (const name of ["good", "bad"]) await box.add(name, "Why?", { every }, ["--rounds=1"]);
  box.write(join(box.state, "routines/bad/state.json"), "{");
  expect((await box.sweep()).sort()).toEqual(["blocked", "complete"]);
  await box.routine("remove", "bad");
  expect(await box.routine("list")).toMatchObject({ routines: [{ name: "good" }], problems: [] });
});
