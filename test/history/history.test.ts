import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import stringWidth from "string-width";
import { describe, expect, test } from "vitest";
import { listRuns } from "../../src/history/list-runs.js";
import { sandbox } from "../support/sandbox.js";
import { daysAgo, failure, storeRun } from "../support/stored-runs.js";

describe("history", () => {
  test("filters by answer, status, seat, model, kind and age, and pages", async () => {
    const box = sandbox();
    const old = storeRun(box.state, {
      at: daysAgo(40),
      seats: { ann: [{ text: "Use a mutex.", model: "m-1" }], bob: ["1"] },
    });
    const partial = storeRun(box.state, {
      at: daysAgo(5),
      seats: { ann: ["1"], bob: ["1"], cyd: [failure("timeout")] },
    });
    const agent = storeRun(box.state, { at: daysAgo(1), kind: "agent", quorum: 1, seats: { annex: ["1"] } });
    const ids = async (query) => (await listRuns(query, box.host)).runs.map(({ id }) => id);

    expect(await ids({ words: "mutex" })).toEqual([old]);
    expect(await ids({ status: "partial" })).toEqual([partial]);
    expect(await ids({ seat: "Ann" })).toEqual([partial, old]);
    expect(await ids({ seat: "m-1" })).toEqual([old]);
    expect(await ids({ kind: "agent" })).toEqual([agent]);
    expect(await ids({ since: "1w", until: "48h" })).toEqual([partial]);
    expect((await listRuns({ limit: 2 }, box.host)).next).toBe(partial);
    expect(await listRuns({ limit: 1, before: partial }, box.host)).toMatchObject({ runs: [{ id: old }], next: null });
  });

  test("starts a page after last, after the end of an id, and after a run that is gone", async () => {
    const box = sandbox();
    const [first, second] = [storeRun(box.state), storeRun(box.state)];
    for (const before of ["last", second.slice(-6), "20240101-235959-gone"]) {
      const { runs } = await listRuns({ before }, box.host);
      expect(runs.map(({ id }) => id)).toEqual(before.endsWith("gone") ? [second, first] : [first]);
    }
    await expect(listRuns({ before: "nonsense" }, box.host)).rejects.toMatchObject({ code: "not_found" });
  });

  test("gives a narrow window to the question", async () => {
    const box = sandbox();
    const id = storeRun(box.state, { question: "Which database should the job queue use, and why?" });
    const env = { NODE_OPTIONS: "--import=data:text/javascript,process.stdout.columns=80" };
    const { stdout } = await box.run(["history"], { env });
    expect(stdout.split("\n")[1]).toBe(`${id}  complete  2/2    Which database should the job queue us…`);
  });

  test("takes a date as a whole day where the user lives", async () => {
    const box = sandbox();
    const id = storeRun(box.state, { at: new Date("2024-03-01T20:00Z") });
    const on = (day) => box.run(["history", "--since", day, "--until", day], { env: { TZ: "Asia/Shanghai" } });
    expect((await on("2024-03-02")).stdout).toContain(`${id}  2024-03-02 04:00  complete  2/2`);
    expect((await on("2024-03-01")).stdout).toBe("No run matches.");
  });

  test.each([{ since: "2024-02-30" }, { until: "yesterday" }, { since: "7" }, { limit: 0 }])(
    "refuses %j",
    async (query) => {
      await expect(listRuns(query, sandbox().host)).rejects.toMatchObject({ code: "bad_usage" });
    },
  );

  test("prints a question as one short, harmless line", async () => {
    const box = sandbox();
    storeRun(box.state, { question: `\x1b[2J first\nsecond ${"很长".repeat(200)}` });
    const lines = (await box.run(["history"])).stdout.split("\n");
    expect(lines).toHaveLength(2);
    expect(lines[1]).toContain("␛[2J first second 很长");
    expect(stringWidth(lines[1]) - lines[0].indexOf("Question")).toBeLessThanOrEqual(100);
  });

  test("says how to begin, and creates nothing, when there are no runs", async () => {
    const box = sandbox();
    expect((await box.run(["history"])).stdout).toContain("superbrain consult");
    expect(existsSync(box.state)).toBe(false);
  });
});

describe("prune", () => {
  test("reports what it removed, and warns, when the index can be neither cleaned nor deleted", async () => {
    const box = sandbox();
    const id = storeRun(box.state);
    mkdirSync(join(box.state, "index.sqlite"));
    const { json, stderr, exitCode } = await box.json(["prune", "--keep", "0"]);
    expect({ exitCode, ...json }).toMatchObject({ exitCode: 0, removed: [{ id }] });
    expect(stderr).toContain("may still hold words of removed runs");
  });

  test("removes what both rules allow, and nothing in a dry run", async () => {
    const box = sandbox();
    const ids = [90, 60, 40, 1].map((days) => storeRun(box.state, { at: daysAgo(days) }));
    const dry = await box.run(["prune", "--older-than", "30d", "--dry-run"]);
    expect(dry.stdout).toContain(ids[2]);
    expect(dry.stdout).toContain("would remove 3 runs and keep 1");
    expect((await box.run(["prune"])).exitCode).toBe(2);
    expect(box.runIds()).toEqual(ids);

    const { json } = await box.json(["prune", "--older-than", "30d", "--keep", "2"]);
    expect(json).toMatchObject({ removed: [{ id: ids[1] }, { id: ids[0] }], kept: 2 });
    expect(box.runIds()).toEqual(ids.slice(2));
  });

  test("leaves a live run, and one that it cannot read", async () => {
    const box = sandbox();
    const gate = join(box.root, "gate");
    box.table({ ann: { gate }, bob: {} });
    const newer = storeRun(box.state);
    writeFileSync(join(box.state, "runs", newer, "events.jsonl"), '{"type":"run_started","version":7}\n');
    const killed = storeRun(box.state, { unfinished: true });
    const consulting = box.json(["consult", "Which?"]);
    await expect.poll(() => box.calls("ann")).toHaveLength(1);

    const { json } = await box.json(["prune", "--keep", "0"]);
    writeFileSync(gate, "");
    const audit = (await consulting).json;
    expect(json).toMatchObject({ removed: [{ id: killed }], live: [audit.id], problems: [{ id: newer }] });
    expect(box.runIds()).toEqual([newer, audit.id]);
    expect(box.audit().status).toBe("complete");
  });

  test("removes nothing when the track record cannot be kept", async () => {
    const box = sandbox();
    const id = storeRun(box.state);
    const journal = join(box.state, "runs", id, "events.jsonl");
    const before = readFileSync(journal, "utf8");
    mkdirSync(join(box.state, "track-record.jsonl"));
    expect(await box.json(["prune", "--keep", "0"])).toMatchObject({
      exitCode: 2,
      json: { error: { code: "storage" } },
    });
    expect(readFileSync(journal, "utf8")).toBe(before);
  });
});
