import { readFileSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { sandbox } from "../support/sandbox.js";

const FAILS = { stdout: "", stderr: "error: 500 Internal server error\n", exit: 1 };
const roundsCalled = (box, ...ids) => ids.map((id) => box.calls(id).map(({ round }) => round));
const finishedCalls = (box) =>
  box.runIds().length > 0 ? box.journal().filter(({ type }) => type === "call_finished").length : 0;

describe("--detach", () => {
  test("returns an id at once; wait runs out with 4, and later gives the result", async () => {
    const box = sandbox();
    const gate = join(box.root, "gate");
    box.table({ alpha: { gate }, bravo: {} });
    const { stdout: id, exitCode } = await box.run(["consult", "Q", "--detach"]);
    expect([exitCode, box.runIds()]).toEqual([0, [id]]);
    expect(await box.json(["wait", id, "--timeout", "0.2"])).toMatchObject({
      exitCode: 4,
      json: { status: "running", finished_at: null },
    });
    expect((await box.run(["verdict", id, "Too soon"])).stderr).toContain("still running");

    const waiting = box.run(["wait", "last"]);
    box.write(gate, "");
    expect(await waiting).toMatchObject({
      exitCode: 0,
      stdout: expect.stringMatching(/^# complete/),
      stderr: expect.stringContaining("round 2 alpha: answered"),
    });
  });

  test("cancel stops the run and keeps its answers", async () => {
    const box = sandbox();
    box.table({ alpha: { hang: true, child: "group" }, bravo: {} });
    const { id } = (await box.json(["consult", "Q", "--detach"])).json;
    await expect.poll(() => finishedCalls(box) + box.calls("alpha").length).toBe(2);
    const { exitCode, json } = await box.json(["cancel", id]);
    expect(exitCode).toBe(0);
    expect(json).toMatchObject({
      status: "failed",
      stopped: { reason: "cancelled" },
      seats: [{ rounds: [{ error: { code: "cancelled" } }] }, { rounds: [{ ok: true }] }],
    });
    expect(box.survivors()).toEqual([]);
    expect((await box.run(["cancel", id])).stdout).toContain("had ended already");
  });

  test("wait reports an owner that dies", async () => {
    const box = sandbox();
    box.table({ alpha: { hang: true }, bravo: { hang: true } });
    const { stdout: id } = await box.run(["consult", "Q", "--detach"]);
    const waiting = box.run(["wait", id]);
    process.kill(JSON.parse(readFileSync(join(box.state, "runs", id, "owner.1"), "utf8")).pid, "SIGKILL");
    expect(await waiting).toMatchObject({
      exitCode: 1,
      stdout: expect.stringContaining(`died. Finish it with: superbrain resume ${id}`),
    });
  });

  test("is refused when nobody could read the result", async () => {
    const box = sandbox();
    box.table({ alpha: {}, bravo: {} });
    box.write(box.state, "a file where the folder should be");
    expect(await box.json(["consult", "Q", "--detach"])).toMatchObject({
      exitCode: 2,
      json: { error: { code: "storage" } },
    });
    expect(box.calls("alpha")).toEqual([]);
  });
});

describe("resume", () => {
  test("after SIGKILL makes only the missing call, even from a journal cut in mid-line", async () => {
    const box = sandbox();
    box.table({ alpha: {}, bravo: { rounds: [{}, { hang: true }] } });
    const running = box.run(["consult", "Q"]);
    await expect.poll(() => finishedCalls(box) + box.calls("bravo").length).toBe(5);
    running.kill("SIGKILL");
    await running;
    const path = join(box.state, "runs", box.runIds()[0], "events.jsonl");
    box.write(path, `${readFileSync(path, "utf8")}{"seq":99,"type":"call_fin`);
    box.script("bravo", {});

    const { exitCode, json } = await box.json(["resume", "last"]);
    expect([exitCode, json.status, json.stopped]).toEqual([0, "complete", undefined]);
    expect(roundsCalled(box, "alpha", "bravo")).toEqual([
      [1, 2],
      [1, 2, 2],
    ]);
    expect(box.calls("bravo")[2].prompt).toBe(box.calls("bravo")[1].prompt);
    expect(json.seats[1].rounds[1]).toMatchObject({
      ok: true,
      attempts: [{ ok: false, error: { code: "cancelled" } }],
    });
    expect(box.journal().map(({ seq }) => seq)).toEqual(box.journal().map((_, index) => index + 1));
  });

  test("has a seat that failed in round 1 make both calls, and says who did not read it", async () => {
    const box = sandbox();
    box.table({ alpha: {}, bravo: {}, cosmo: FAILS });
    await box.run(["consult", "Q"]);
    box.script("cosmo", {});
    delete box.env.SUPERBRAIN_CONFIG;
    await box.run(["resume", "last", "--detach"]);
    const { json } = await box.json(["wait", "last"]);
    expect(json.status).toBe("complete");
    expect(roundsCalled(box, "alpha", "bravo", "cosmo")).toEqual([
      [1, 2],
      [1, 2],
      [1, 1, 2],
    ]);
    expect(json.resumes[0].kept).toHaveLength(4);
    expect(json.warnings).toEqual([
      expect.stringMatching(/Cosmo answered only on resume. Alpha and Bravo had finished/),
    ]);

    expect((await box.run(["resume", "last"])).stderr).toContain("no call was made");
    expect(box.calls("cosmo")).toHaveLength(3);
  });

  test("refuses a changed seat, but not a longer time limit", async () => {
    const box = sandbox();
    const [alpha, bravo] = [box.seat("alpha"), box.seat("bravo", FAILS)];
    box.config([alpha, bravo]);
    await box.run(["consult", "Q"]);
    expect(box.stored()).not.toContain("fake-seat");
    box.script("bravo", {});
    for (const change of [{ args: [...bravo.args, "--other"] }, { env: { MODE: "x" } }, { id: "renamed" }]) {
      box.config([alpha, { ...bravo, ...change }]);
      expect(await box.json(["resume", "last"])).toMatchObject({
        exitCode: 2,
        json: { error: { code: "refused", message: expect.stringContaining("bravo") } },
      });
    }
    expect(box.calls("bravo")).toHaveLength(1);
    box.config([alpha, { ...bravo, timeout_s: 400 }]);
    expect((await box.json(["resume", "last"])).json.status).toBe("complete");
  });

  test("lets only one of several at once proceed", async () => {
    const box = sandbox();
    const gate = join(box.root, "gate");
    box.table({ alpha: {}, bravo: FAILS });
    await box.run(["consult", "Q"]);
    box.script("bravo", { gate });
    const exits = [];
    const resumes = [1, 2, 3, 4].map(async () => exits.push((await box.run(["resume", "last"])).exitCode));
    await expect.poll(() => exits).toEqual([2, 2, 2]);
    box.write(gate, "");
    await Promise.all(resumes);
    expect(exits).toEqual([2, 2, 2, 0]);
    expect(roundsCalled(box, "alpha", "bravo")).toEqual([
      [1, 2],
      [1, 1, 2],
    ]);
  });
});

test("ids: an unknown or ambiguous one, a path, a damaged run and a newer format are each explained", async () => {
  const box = sandbox();
  const codeFor = async (id) => (await box.json(["show", id])).json.error?.code;
  expect(await codeFor("last")).toBe("not_found");
  box.table({ alpha: {}, bravo: {} });
  await box.run(["consult", "First", "--rounds", "1"]);
  await box.run(["consult", "Second", "--rounds", "1"]);
  expect((await box.json(["show", "last"])).json.question).toBe("Second");
  expect(await Promise.all(["2", "nope", "../runs", ""].map(codeFor))).toEqual([
    "ambiguous",
    "not_found",
    "not_found",
    "not_found",
  ]);

  const [older, newer] = box.runIds().map((id) => join(box.state, "runs", id, "events.jsonl"));
  truncateSync(older, 10);
  box.write(newer, readFileSync(newer, "utf8").replace('"version":2', '"version":99'));
  expect(await Promise.all(box.runIds().map(codeFor))).toEqual(["storage", "unsupported"]);
});
