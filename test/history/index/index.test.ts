// `npm run test:node-sqlite` runs these again on a Node.js that has SQLite built in.
import {
  appendFileSync,
  cpSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, onTestFinished, test } from "vitest";
import { Database } from "../../../src/history/index/database.js";
import { loadDriver } from "../../../src/history/index/driver.js";
import { MIGRATIONS, migrate } from "../../../src/history/index/migrations.js";
import { indexPath, withIndex } from "../../../src/history/index/open.js";
import { selectRuns } from "../../../src/history/index/queries.js";
import { folderStamp } from "../../../src/history/index/stamp.js";
import { listRuns } from "../../../src/history/list-runs.js";
import { pruneRuns } from "../../../src/history/prune.js";
import { recordVerdict } from "../../../src/history/verdict.js";
import { acquireLock } from "../../../src/runs/lock.js";
import { sandbox } from "../../support/sandbox.js";
import { storeRun } from "../../support/stored-runs.js";

const idsIn = async (box, query = {}, notes = {}) =>
  (await listRuns({ limit: 1000, ...query }, box.host, notes)).runs.map(({ id }) => id);
const journalOf = (box, id) => join(box.state, "runs", id, "events.jsonl");

async function connect(box) {
  const connection = new (await loadDriver()).DatabaseSync(indexPath(box.host));
  onTestFinished(() => connection.close());
  return connection;
}

/** How many journals a listing has to read. */
async function backlog(box) {
  let count: number | undefined;
  await listRuns({}, box.host, { onBacklog: (runs) => (count = runs) });
  return count;
}

/** Pushes the runs stored so far out of the latest hundred, and waits until the index trusts the folder's stamp. */
async function bury(box) {
  for (let count = 0; count < 105; count++) storeRun(box.state);
  await expect.poll(() => folderStamp(join(box.state, "runs"))).toBeDefined();
  await listRuns({}, box.host);
}

test("uses Node's own SQLite where there is one, in silence and in private", async () => {
  const [major, minor] = process.versions.node.split(".").map(Number);
  const hasOwn = major >= 24 || (major === 22 && minor >= 16);
  expect((await loadDriver()).name).toBe(hasOwn ? "node:sqlite" : "@photostructure/sqlite");

  const box = sandbox();
  storeRun(box.state);
  expect(await box.run(["history"])).toMatchObject({ exitCode: 0, stderr: "" });
  (await connect(box)).exec("BEGIN IMMEDIATE; DELETE FROM runs");
  const modes = ["", "-journal"].map((suffix) => statSync(indexPath(box.host) + suffix).mode & 0o777);
  expect(modes).toEqual([0o600, 0o600]);
});

describe("catching up", () => {
  test("reads only what changed: new, copied-in, deleted and judged runs", async () => {
    const [box, other] = [sandbox(), sandbox()];
    const [judged, deleted] = [storeRun(box.state), storeRun(box.state)];
    const copied = storeRun(other.state, { question: "From the laptop" });
    await bury(box);
    expect(await backlog(box)).toBe(0);

    await recordVerdict(judged, { text: "Aubergine it is." }, box.host);
    expect(await backlog(box)).toBe(1);
    expect(await idsIn(box, { words: "aubergine" })).toEqual([judged]);
    expect(readdirSync(join(box.state, "reopened"))).toEqual([]);

    rmSync(join(box.state, "runs", deleted), { recursive: true });
    cpSync(join(other.state, "runs"), join(box.state, "runs"), { recursive: true, preserveTimestamps: true });
    expect(await backlog(box)).toBe(2);
    expect((await idsIn(box)).slice(-2)).toEqual([copied, judged]);
    expect(await backlog(box)).toBe(0);
  });

  test("follows an old run that is resumed, killed and resumed again", async () => {
    const box = sandbox();
    box.table({ ann: {}, bob: { exit: 1 } });
    const { id } = (await box.json(["consult", "Which?"])).json;
    for (let count = 0; count < 105; count++) storeRun(box.state, { at: new Date(Date.now() + 1e6 + count) });
    const row = async () => (await listRuns({ limit: 200 }, box.host)).runs.at(-1);
    expect(await row()).toMatchObject({ id, status: "failed" });

    box.script("bob", { hang: true });
    const resuming = box.run(["resume", id]);
    await expect.poll(row).toMatchObject({ status: "running" });
    resuming.kill("SIGKILL");
    await resuming;
    await expect.poll(row).toMatchObject({ status: "failed", stopped: "owner_died" });

    box.script("bob", {});
    await box.run(["resume", id]);
    expect(await row()).toMatchObject({ status: "complete" });
  });

  test("waits for the rest of a run that is half copied", async () => {
    const box = sandbox();
    const id = storeRun(box.state);
    const whole = readFileSync(journalOf(box, id));
    truncateSync(journalOf(box, id), 20);
    await bury(box);
    writeFileSync(journalOf(box, id), whole.subarray(0, whole.indexOf("\n") + 5));
    expect(await idsIn(box, { status: "failed" })).toEqual([id]);
    writeFileSync(journalOf(box, id), whole);
    expect(await idsIn(box, { status: "complete" })).toContain(id);
  });

  test("does not take a run that is just beginning for a damaged one", async () => {
    const box = sandbox();
    const folder = join(box.state, "runs", "20240101-120000-abc");
    mkdirSync(folder, { recursive: true });
    const lock = acquireLock(folder);
    expect(await listRuns({}, box.host)).toMatchObject({ runs: [], problems: [] });
    lock.release();
    expect(await listRuns({}, box.host)).toMatchObject({ runs: [], problems: [] });
    storeRun(box.state, { id: "20240101-120000-abc" });
    expect(await idsIn(box)).toEqual(["20240101-120000-abc"]);
  });

  test("goes on later from where its time ran out", async () => {
    const box = sandbox();
    const id = storeRun(box.state);
    await expect.poll(() => folderStamp(join(box.state, "runs"))).toBeDefined();
    expect(await withIndex(box.host, (db) => selectRuns(db, {}), { budgetMs: -1 })).toEqual([]);
    expect(await idsIn(box)).toEqual([id]);
  });

  test("can be started by several processes at once", async () => {
    const box = sandbox();
    for (let count = 0; count < 40; count++) storeRun(box.state);
    const results = await Promise.all([1, 2, 3, 4].map(() => box.json(["history", "which", "-n", "99"])));
    expect(results.map(({ json }) => json.runs.length)).toEqual([40, 40, 40, 40]);
  });
});

describe("trouble", () => {
  test.each([
    ["deleted", (path) => rmSync(path)],
    ["overwritten", (path) => writeFileSync(path, "not a database ".repeat(999))],
    ["cut short", (path) => truncateSync(path, 5000)],
    ["scrambled inside", (path) => writeFileSync(path, readFileSync(path).fill(0xa5, 4096))],
    ["missing a table", async (_, box) => (await connect(box)).exec("DROP TABLE words")],
    ["holding nonsense", async (_, box) => (await connect(box)).exec("UPDATE runs SET summary = '{}'")],
  ])("an index that is %s is built again", async (_, damage) => {
    const box = sandbox();
    const id = storeRun(box.state);
    await idsIn(box);
    await damage(indexPath(box.host), box);
    const warnings = [];
    expect(await idsIn(box, { words: "which" }, { onWarning: (text) => warnings.push(text) })).toEqual([id]);
    expect(warnings).toEqual([]);
    expect(await backlog(box)).toBe(0);
  });

  test("an index from a newer version is left as it is, and the runs are still listed", async () => {
    const box = sandbox();
    const id = storeRun(box.state);
    await idsIn(box);
    (await connect(box)).exec("PRAGMA user_version = 99");
    const before = readFileSync(indexPath(box.host));
    const { json, stderr } = await box.json(["history"]);
    expect(json.runs).toMatchObject([{ id }]);
    expect(stderr).toContain("it has format 99");
    expect(readFileSync(indexPath(box.host)).equals(before)).toBe(true);
  });

  test("damaged and newer runs are named, and the others are listed", async () => {
    const box = sandbox();
    const [sound, ruined, scratched, newer] = [1, 2, 3, 4].map(() => storeRun(box.state));
    await idsIn(box);
    writeFileSync(journalOf(box, ruined), "garbage\n");
    appendFileSync(journalOf(box, scratched), "garbage\n");
    writeFileSync(journalOf(box, newer), '{"type":"run_started","version":7}\n');
    const { json, stderr, exitCode } = await box.json(["history"]);
    expect(exitCode).toBe(0);
    expect(json.runs.map(({ id }) => id)).toEqual([scratched, sound]);
    expect(json.problems).toMatchObject([{ id: newer, code: "unsupported" }, { id: scratched }, { id: ruined }]);
    expect(stderr).toContain(`Run ${newer} has journal format 7`);
    expect(stderr).toContain(`Run ${ruined} is damaged`);
  });
});

describe("migrations", () => {
  test("runs that were indexed without their metadata are read again", async () => {
    const box = sandbox();
    const id = storeRun(box.state, { metadata: { ticket: "marmot" } });
    expect(await idsIn(box, { words: "marmot" })).toEqual([id]);
    (await connect(box)).exec("DELETE FROM words; PRAGMA user_version = 1");
    expect(await idsIn(box, { words: "marmot" })).toEqual([id]);
  });

  test("an index written by the first release is brought forward with its rows", async () => {
    const box = sandbox();
    const id = storeRun(box.state, { id: "20240101-120000-first" });
    writeFileSync(indexPath(box.host), "");
    const connection = await connect(box);
    connection.exec(readFileSync(new URL("version-1.sql", import.meta.url), "utf8"));
    const schema = (of) =>
      of
        .prepare("SELECT sql FROM sqlite_schema ORDER BY name")
        .all()
        .map(({ sql }) => sql?.replace(/\s+/g, ""));
    const fresh = new (await loadDriver()).DatabaseSync(":memory:");
    migrate(new Database(fresh, false));

    expect(await idsIn(box, { words: "which" })).toEqual([id]);
    expect(schema(connection)).toEqual(schema(fresh));

    const db = new Database(connection, true);
    const later = [...MIGRATIONS, "ALTER TABLE runs ADD COLUMN note TEXT"];
    migrate(db, later);
    migrate(db, later);
    expect(connection.prepare("SELECT id, note FROM runs").all()).toEqual([{ id, note: null }]);
  });
});

describe("searching", () => {
  test.each([
    ["Should we use PostgreSQL?", ["postgres", "POSTGRESQL use", "should, we"], ["sqlite", "postgres sqlite"]],
    ["我们应该用哪个数据库做Redis缓存？", ["数据库", "缓存", "库", "redis", "数据库 redis缓存"], ["库存", "据数"]],
    ["データベースを選ぶ", ["データ", "ベース"], ["テータ"]],
    ["Le café ＡＰＩ", ["cafe", "CAFÉ", "api"], ["cafes"]],
    ["Is parseConfig in read_file safe in C++?", ["parseconfig", "config", "read_file", "c++"], ["c#"]],
    ["Is a => b 100% right? 🚀", ["=>", "%", "🚀"], ["_", "*", '"', "a OR zebra", "NOT b", "'; DROP TABLE runs; --"]],
  ])("in %s", async (question, hits, misses) => {
    const box = sandbox();
    storeRun(box.state, { question, seats: { ann: [{}], bob: [{}] } });
    const found = [];
    for (const words of [...hits, ...misses]) if ((await idsIn(box, { words })).length > 0) found.push(words);
    expect(found).toEqual(hits);
  });

  test("any text finds the run that asked it", async () => {
    const box = sandbox();
    const texts = fc.sample(fc.string({ unit: "grapheme", minLength: 1 }), { seed: 8, numRuns: 100 });
    const runs = [...texts, ...fc.sample(fc.string({ minLength: 1 }), { seed: 8, numRuns: 100 })]
      .map((text) => text.replace(/\s+/g, " "))
      .map((question) => ({ question, id: storeRun(box.state, { question }) }));
    const lost = await withIndex(box.host, (db) =>
      runs.filter(({ question, id }) => !selectRuns(db, { words: question }).some((run) => run.id === id)),
    );
    expect(lost).toEqual([]);
  });
});

test("a pruned run's words leave the state folder, index included", async () => {
  const box = sandbox();
  const words = ["zanzibarquux", "xylophonezork", "麒麟"];
  storeRun(box.state, {
    question: `${words[0]} ${words[2]}`,
    seats: { ann: [words[1]], bob: ["1"] },
    verdict: { answer: words[1] },
  });
  await bury(box);
  // The search index stores a term without the prefix that it shares with the one before.
  const traces = () => ["anzibarquux", "ylophonezork", "麟"].filter((trace) => box.stored().includes(trace));
  expect(readFileSync(indexPath(box.host)).includes("ylophonezork")).toBe(true);
  expect((await pruneRuns({ keep: 105 }, box.host)).removed).toHaveLength(1);
  expect(traces()).toEqual([]);
  expect(await idsIn(box, { words: "which" })).toHaveLength(105);
});
