import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { execa, execaSync } from "execa";
import { expect, test } from "vitest";
import { acquireLock } from "../../src/runs/lock.js";
import { newRunId } from "../../src/runs/run-id.js";
import { BIN, sandbox } from "../support/sandbox.js";
import { daysAgo, storeRun } from "../support/stored-runs.js";

test("a folder with no journal is skipped and pruned, unless it is being created", async () => {
  const box = sandbox();
  const makeFolder = (at: Date, journal?: string) => {
    const id = newRunId(at);
    mkdirSync(join(box.state, "runs", id), { recursive: true });
    if (journal !== undefined) box.write(join(box.state, "runs", id, "events.jsonl"), journal);
    return id;
  };
  const run = storeRun(box.state, { at: daysAgo(9) });
  const [missing, empty, cut] = [
    makeFolder(daysAgo(8)),
    makeFolder(daysAgo(7), ""),
    makeFolder(daysAgo(1), '{"seq":1,"at'),
  ];
  const held = makeFolder(daysAgo(6));
  const lock = acquireLock(join(box.state, "runs", held));
  const justMade = makeFolder(new Date());

  expect((await box.json(["show", "last"])).json.id).toBe(run);
  expect(await box.json(["history"])).toMatchObject({ json: { runs: [{ id: run }], problems: [] }, stderr: "" });
  const preview = await box.json(["prune", "--older-than", "3d", "--keep", "1", "--dry-run"]);
  expect(preview.json).toMatchObject({ removed: [], unstarted: [empty, missing], kept: 1 });
  expect(box.runIds()).toContain(cut);

  const { stdout, exitCode } = await box.run(["prune", "--keep", "1"]);
  expect([exitCode, stdout]).toEqual([0, expect.stringContaining("0 runs and 3 folders with no journal, and kept 1")]);
  expect(box.runIds()).toEqual([run, held, justMade]);
  lock.release();
});

const UNSHARE = ["--mount", "--map-root-user"];
const canMount =
  execaSync("unshare", [...UNSHARE, "mount", "-t", "tmpfs", "none", "/tmp"], { reject: false }).exitCode === 0;

const fillBlocks = "cat /dev/zero >filler";
test.skipIf(!canMount).each([
  ["with no index", fillBlocks],
  ["with an index and a track record", `superbrain prune --keep 59 >/dev/null; ${fillBlocks}`],
  ["with no inodes left", "n=0; while touch filler$n; do n=$((n+1)); done"],
])("prune frees a full disk %s, and keeps the track record", async (_, fill) => {
  const box = sandbox();
  const stored = join(box.root, "stored");
  const ids = Array.from({ length: 60 }, () => storeRun(stored, { question: "Why? ".repeat(1000) }));
  mkdirSync(box.state);
  const script = `
    node=$1 bin=$2 out=$3
    superbrain() { PATH=$out/bin "$node" "$bin" "$@"; }
    mount -t tmpfs -o size=3m,nr_inodes=300 none "$SUPERBRAIN_HOME" && cp -r "$out/stored/runs" "$SUPERBRAIN_HOME" || exit 9
    cd "$SUPERBRAIN_HOME"
    ${fill}
    echo x >probe && exit 8
    superbrain prune --keep 1 --json >"$out/pruned" || exit 7
    head -c 100000 /dev/zero >probe || exit 6
    cp track-record.jsonl "$out" && ls runs`;
  const result = await execa("unshare", [...UNSHARE, "sh", "-c", script, "sh", process.execPath, BIN, box.root], {
    env: { ...box.env, PATH: "/usr/bin:/bin" },
    extendEnv: false,
    reject: false,
  });
  expect(result.exitCode, result.stderr).toBe(0);
  expect(result.stdout).toBe(ids.at(-1));
  expect(JSON.parse(readFileSync(join(box.root, "pruned"), "utf8"))).toMatchObject({ kept: 1, lost_scorecards: 0 });
  const cards = readFileSync(join(box.root, "track-record.jsonl"), "utf8").split("\n").filter(Boolean);
  expect(cards.map((line) => JSON.parse(line).id).sort()).toEqual(ids.slice(0, -1));
});
