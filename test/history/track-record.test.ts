import { appendFileSync, cpSync, existsSync, mkdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { loadDriver } from "../../src/history/index/driver.js";
import { indexPath } from "../../src/history/index/open.js";
import { pruneRuns } from "../../src/history/prune.js";
import { measureAccuracy } from "../../src/history/score.js";
import { loadStats } from "../../src/history/stats.js";
import { sandbox } from "../support/sandbox.js";
import { failure, storeRun } from "../support/stored-runs.js";

function storeRecord(box) {
  const ann = (answer, duration_ms, more = {}) => ({
    answer,
    duration_ms,
    model: "big",
    usage: { input_tokens: 100, output_tokens: 7 },
    ...more,
  });
  storeRun(box.state, { seats: { ann: [failure("rate_limited")], bob: ["4", "4"], cyd: ["4", { changed: true }] } });
  storeRun(box.state, {
    verdict: { answer: "Four", sided_with: ["ann"] },
    seats: {
      ann: [ann("5", 100), ann("four", 200)],
      bob: ["four", { answer: "5", ranking: ["ann", "cyd"] }],
      cyd: ["5", { answer: "FOUR", ranking: ["bob", "ann"] }],
    },
  });
  storeRun(box.state, {
    verdict: { answer: "4" },
    seats: { ann: [ann("4", 900), failure("cancelled")], bob: ["4", "4"], cyd: [{}, "4"] },
  });
}

describe("stats", () => {
  test("adds up each seat's calls, changes, ranks and right answers", async () => {
    const box = sandbox();
    storeRecord(box);
    storeRun(box.state, { scripted: true, verdict: { answer: "1" } });
    storeRun(box.state, { kind: "agent" });
    const { json } = await box.json(["stats"]);
    expect(json.runs).toBe(3);
    expect(json.seats).toMatchObject([
      {
        seat: "ann",
        model: "big",
        calls: 5,
        success_rate: 0.75,
        failures: { rate_limited: 1, cancelled: 1 },
        latency_ms: { median: 200, p90: 900 },
        usage: { input_tokens: 300, output_tokens: 21 },
        changed_mind: { changed: 1, of: 1 },
        peer_rank: { mean: 1.5, rankings: 2 },
        sided_with: { times: 1, of: 1 },
        accuracy: { right: 2, graded: 2 },
        rounds: [
          { right: 1, graded: 2 },
          { right: 1, graded: 1 },
        ],
        wrong_to_right: 1,
      },
      {
        seat: "bob",
        model: null,
        usage: null,
        changed_mind: { changed: 1, of: 3 },
        accuracy: { right: 1, graded: 2 },
        right_to_wrong: 1,
      },
      { seat: "cyd", changed_mind: { changed: 2, of: 2 }, rounds: [{ right: 0, graded: 2 }, { right: 2 }] },
    ]);
    expect(json.table).toMatchObject({ rounds: [{ right: 1 }, { right: 2 }], wrong_to_right: 1, right_to_wrong: 0 });
    expect((await box.run(["stats"])).stdout).toMatch(/ann +big +5 +75% +0\.2 s +0\.9 s +rate_limited 1, cancelled 1/);
  });

  test("counts no call for a seat that could not be asked, and prints no empty table", async () => {
    const box = sandbox();
    await box.run(["consult", "Anyone?", "--seat", "claude", "--seat", "anthropic:m"]);
    expect((await loadStats({}, box.host)).seats).toMatchObject([
      { seat: "anthropic-m", calls: 0, success_rate: null, failures: { not_logged_in: 1 } },
      { seat: "claude", calls: 0, success_rate: null, failures: { not_installed: 1 } },
    ]);
    const { stdout } = await box.run(["stats"]);
    expect(stdout).toMatch(/Never asked +Why\nanthropic-m +not_logged_in 1\nclaude +not_installed 1\n/);
    expect(stdout).not.toMatch(/Success|Tokens|Peer rank/);
  });

  test("fits in 80 columns with long names and every figure", async () => {
    const box = sandbox();
    const usage = { input_tokens: 12_345_678, output_tokens: 1_234_567 };
    const call = { answer: "4", model: "claude-sonnet-4-5-20250929", usage, cost_usd: 123 };
    for (const last of [call, failure("rate_limited"), failure("provider_error")])
      storeRun(box.state, { verdict: { answer: "4" }, seats: { qoderclicn: [call, last], bob: ["4", "5"] } });
    const { stdout } = await box.run(["stats"]);
    expect(stdout.split("\n").filter((line) => line.length > 80)).toEqual([]);
    for (const text of [call.model, "provider_error 1", "$492.00", "Wrong to right"]) expect(stdout).toContain(text);
  });

  test("does not take an empty period for an empty record", async () => {
    const box = sandbox();
    storeRun(box.state);
    expect((await box.run(["stats", "--since", "1d"])).stdout).toBe(
      "No consultation or review is on record for that time.",
    );
  });

  test("keeps a seat's models apart", async () => {
    const box = sandbox();
    for (const model of ["old", "old", "new"]) storeRun(box.state, { seats: { ann: [{ model }] } });
    expect((await loadStats({}, box.host)).seats).toMatchObject([
      { model: "old", runs: 2 },
      { model: "new", runs: 1 },
    ]);
  });

  test("outlives pruning and the index, and counts a run that comes back once", async () => {
    const box = sandbox();
    const stats = (notes = {}) => loadStats({}, box.host, notes);
    const kept = join(box.state, "track-record.jsonl");
    storeRecord(box);
    const before = await stats();
    cpSync(join(box.state, "runs"), join(box.root, "backup"), { recursive: true });

    await pruneRuns({ keep: 1 }, box.host);
    expect(statSync(kept).mode & 0o777).toBe(0o600);
    appendFileSync(kept, '\n{"version":1,"id":"cut sh');
    await pruneRuns({ keep: 0 }, box.host);
    expect(box.runIds()).toEqual([]);
    const warnings = [];
    expect(await stats({ onWarning: (text) => warnings.push(text) })).toEqual(before);
    expect(warnings).toEqual([expect.stringContaining("Left out 1 line")]);
    rmSync(indexPath(box.host));
    expect(await stats()).toEqual(before);
    cpSync(join(box.root, "backup"), join(box.state, "runs"), { recursive: true });
    expect(await stats()).toEqual(before);
  });

  test.each([
    [0, 10, [0, 0.2775]],
    [8, 10, [0.4902, 0.9433]],
    [10, 10, [0.7225, 1]],
  ])("gives the Wilson interval of %i in %i", (right, graded, interval) => {
    expect(measureAccuracy(Array.from({ length: graded }, (_, index) => index < right)).interval).toEqual(interval);
  });
});

describe("a tied tally", () => {
  const ASK = ["consult", "Which?", "--choice", "Red", "--choice", "Blue", "--rounds", "1"];
  const split = (box) => box.table({ ann: { text: "ANSWER: Red" }, bob: { text: "ANSWER: Blue" } });
  const favourBob = (box, more = {}) =>
    storeRun(box.state, { seats: { ann: ["1"], bob: ["2"] }, verdict: { answer: "2" }, ...more });

  test("stands until a verdict gives a record, and then goes to the more accurate seat, even after a prune", async () => {
    const box = sandbox();
    split(box);
    favourBob(box, { scripted: true });
    const first = (await box.json(ASK)).json;
    expect(first.tally[0].leader).toBeNull();
    expect(first.weights).toBeUndefined();

    await box.run(["verdict", "last", "--answer", "Blue"]);
    expect((await box.run(ASK)).stdout).toContain("recorded accuracy");
    expect(box.journal().slice(-2)).toMatchObject([
      { type: "weights", weights: { ann: 0.3333, bob: 0.6667 } },
      { type: "run_finished" },
    ]);

    await box.run(["prune", "--keep", "0"]);
    rmSync(indexPath(box.host));
    expect((await box.json(ASK)).json.tally).toMatchObject([{ leader: "Blue", tie_broken: true }]);
  });

  test("does not credit a seat with another model's record", async () => {
    const box = sandbox();
    split(box);
    favourBob(box);
    const seats = ["--seat", "ann:other", "--seat", "bob:other"];
    box.config(
      [
        ["ann", "Red"],
        ["bob", "Blue"],
      ].map(([id, pick]) => box.seat(id, { text: `ANSWER: ${pick}` }, { args: ["{model}"], model: "m" })),
    );
    expect((await box.json([...ASK, ...seats])).json.tally[0].leader).toBeNull();
  });

  test("is the only thing that makes a consultation open the index", async () => {
    const box = sandbox();
    box.table({ ann: { text: "ANSWER: Red" }, bob: { text: "ANSWER: Red" } });
    favourBob(box);
    expect((await box.json(ASK)).json.tally[0].leader).toBe("Red");
    expect(existsSync(indexPath(box.host))).toBe(false);
  });

  test("is broken even while another process has the index locked", async () => {
    const box = sandbox();
    split(box);
    favourBob(box);
    const other = new (await loadDriver()).DatabaseSync(indexPath(box.host));
    onTestFinished(() => other.close());
    other.exec("BEGIN EXCLUSIVE");
    expect((await box.json(ASK)).json).toMatchObject({ status: "complete", tally: [{ leader: "Blue" }] });
  });

  test("stands, with a warning, when the record cannot be read", async () => {
    const box = sandbox();
    split(box);
    mkdirSync(join(box.state, "track-record.jsonl"), { recursive: true });
    const { json, exitCode } = await box.json(ASK);
    expect(exitCode).toBe(0);
    expect(json).toMatchObject({ status: "complete", tally: [{ leader: null }] });
    expect(json.warnings).toContainEqual(expect.stringContaining("track record could not be read"));
  });
});
