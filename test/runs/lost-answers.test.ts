import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { execa, execaSync } from "execa";
import { expect, test } from "vitest";
import { nameCall } from "../../src/runs/call-name.js";
import { foldJournal } from "../../src/runs/fold.js";
import { settleLimits } from "../../src/table/time-limits.js";
import { BIN, sandbox } from "../support/sandbox.js";
import { journalOf } from "../support/stored-runs.js";

test("answers that arrived while we were suspended are read, and the run goes on", async () => {
  const box = sandbox();
  const gate = join(box.root, "gate");
  box.table({ alpha: { gate, text: "word ".repeat(30_000) }, bravo: { gate } });
  const running = box.run(["consult", "Q", "--json", "--timeout", "8", "--rounds", "1", "--total-timeout", "8"]);
  await expect.poll(() => box.calls("alpha").length + box.calls("bravo").length).toBe(2);
  process.kill(running.pid, "SIGSTOP");
  box.write(gate, "");
  await sleep(8500);
  process.kill(running.pid, "SIGCONT");
  expect(JSON.parse((await running).stdout).status).toBe("complete");
});

test.each([
  ["the defaults", {}, {}, {}, [180, 480, undefined]],
  ["a longer call", {}, {}, { timeout_s: 600 }, [600, 1320, undefined]],
  ["a seat's own limit", { timeout_s: 900 }, {}, {}, [180, 1920, 900]],
  ["high effort", { effort: "high" }, {}, {}, [180, 1320, 600]],
  ["high effort under a limit that is set", { effort: "max" }, { seat_timeout_s: 60 }, {}, [60, 480, undefined]],
  ["a flag over a seat's own limit", { timeout_s: 900 }, {}, { timeout_s: 20 }, [20, 480, undefined]],
])("the total follows the seats' limits: %s", (_, seat, configured, flags, expected) => {
  const { limits, seats, warnings } = settleLimits({ seats: [seat, {}], callsInRow: 2 }, configured, flags);
  expect([limits.seat_timeout_s, limits.total_timeout_s, seats[0].timeout_s]).toEqual(expected);
  expect(warnings).toEqual([]);
});

test("a total that cannot hold the calls warns before the first, and the dry run covers the chair", async () => {
  const box = sandbox();
  box.table({ alpha: {}, bravo: {} }, { limits: { total_timeout_s: 480 } });
  const { stderr } = await box.run(["consult", "Q", "--timeout", "600"]);
  expect(stderr).toMatch(/warning: The total limit of 480 s.*--total-timeout to 1200.*\nround 1 alpha: asked/);
  const { json } = await box.json(["consult", "Q", "--chair", "claude", "--dry-run"]);
  expect(json.chair).toMatchObject({ id: "claude", available: false });
  expect(json.warnings).toEqual([expect.stringContaining("--total-timeout to 540"), expect.stringMatching(/^Claude/)]);
});

test("a synthesis is made again when a resume adds an answer, under the resume's time limit", async () => {
  const box = sandbox();
  const config = (timeout_s) => [
    box.seat("alpha", {}, { timeout_s }),
    box.seat("bravo"),
    box.seat("carol", { exit: 1 }),
  ];
  box.config(config(100));
  expect((await box.json(["consult", "Q", "--chair", "alpha"])).json.status).toBe("partial");
  box.config(config(0.001));
  box.script("carol", { text: "A late view." });
  const { json } = await box.json(["resume", "last", "--timeout", "100"]);
  expect(json.chair.rounds).toMatchObject([{ ok: true, attempts: [{ ok: true }] }]);
  expect(box.calls("alpha").map(({ round }) => round)).toEqual([1, 2, 3, 3]);
  expect(box.calls("alpha").at(-1).prompt).toContain("A late view.");
  expect((await box.run(["resume", "last"])).stderr).toContain("no call was made");
});

test("a clock that is set back gives no negative time", async () => {
  const box = sandbox();
  box.table({ alpha: {}, bravo: {} });
  const stepBack = box.write(
    "clock.cjs",
    `const now = Date.now;
     Date.now = () => now() - (require("node:fs").existsSync(${JSON.stringify(join(box.root, "alpha.script.calls"))}) ? 3_600_000 : 0);`,
  );
  await execa(process.execPath, ["-r", stepBack, BIN, "consult", "Q"], { env: box.env, extendEnv: false });
  const stamps = box.journal().map(({ at }) => at);
  expect(stamps).toEqual(stamps.toSorted());
  expect(box.audit().duration_ms).toBeGreaterThanOrEqual(box.audit().seats[0].rounds[0].duration_ms);
});

test("a killed call is not given another seat's time", () => {
  const { entries } = journalOf({ seats: { ann: ["1"], bob: [] }, unfinished: true });
  entries.splice(1, 0, { ...entries[1], ...nameCall("answer", 1, "bob") });
  entries.at(-1).at = new Date(Date.parse(entries[0].at) + 9000).toISOString();
  const [call] = foldJournal(entries, { ownerAlive: false }).seats[1].rounds;
  expect(call).toMatchObject({ duration_ms: 0, duration_unknown: true });
});

test("a kind of entry from a later release is passed over, and stays in the journal", async () => {
  const box = sandbox();
  box.table({ alpha: {}, bravo: {} });
  await box.run(["consult", "Q", "--rounds", "1"]);
  const path = join(box.state, "runs", box.runIds()[0], "events.jsonl");
  appendFileSync(path, `${JSON.stringify({ seq: 99, at: new Date().toISOString(), type: "novelty" })}\n`);
  expect((await box.json(["verdict", "last", "Fine."])).json).toMatchObject({ status: "complete", warnings: [] });
  expect(readFileSync(path, "utf8")).toMatch(/"novelty".*"Fine\."/s);
});

const canMount = execaSync("unshare", ["--mount", "--map-root-user", "true"], { reject: false }).exitCode === 0;

test.skipIf(!canMount)(
  "when the disk fills under --detach, paid answers are kept and no more are paid for",
  async () => {
    const box = sandbox();
    const gate = join(box.root, "gate");
    const long = { gate, text: `${"word ".repeat(10_000)}THE-END` };
    box.table({ alpha: long, bravo: long });
    for (const tool of ["unshare", "sh", "mkdir", "mount", "cat", "touch"])
      box.write(
        join(box.bin, tool),
        `#!/bin/sh\nPATH=/usr/bin:/bin; tool=$(command -v ${tool}); PATH=${box.bin} exec $tool "$@"`,
        0o755,
      );
    const script = `
    mkdir "$SUPERBRAIN_HOME" && mount -t tmpfs -o size=3m tmpfs "$SUPERBRAIN_HOME"
    "$@" consult Q --detach >&2
    cat /dev/zero >"$SUPERBRAIN_HOME/filler"; touch ${gate}
    "$@" wait last --json`;
    const { stdout } = await execa(
      "unshare",
      ["--mount", "--map-root-user", "sh", "-c", script, "sh", process.execPath, BIN],
      {
        env: { ...box.env, PATH: box.bin },
        extendEnv: false,
        reject: false,
      },
    );
    const audit = JSON.parse(stdout);
    expect(audit.stopped).toEqual({ reason: "storage", message: expect.stringContaining("no space left") });
    expect(audit.seats.map(({ rounds }) => rounds[0].text)).toEqual([long.text, long.text]);
    expect([...box.calls("alpha"), ...box.calls("bravo")].map(({ round }) => round)).toEqual([1, 1]);
  },
);

test("a background run that can write nothing more still names the cause", async () => {
  const box = sandbox();
  const seat = (id) => {
    const { executable, args, ...fields } = box.seat(id, { text: "word ".repeat(10_000) });
    return {
      ...fields,
      executable: "/bin/sh",
      args: ["-c", 'ulimit -S -f unlimited; exec "$@"', "sh", executable, ...args],
    };
  };
  box.config([seat("alpha"), seat("bravo")]);
  const script = 'trap "" XFSZ; ulimit -S -f 40; exec "$@"';
  await execa("/bin/sh", ["-c", script, "sh", process.execPath, BIN, "consult", "Q", "--detach"], {
    env: box.env,
    extendEnv: false,
  });
  const { json } = await box.json(["wait", "last"]);
  expect(json.stopped).toEqual({ reason: "storage", message: expect.stringContaining("EFBIG") });
  expect(box.calls("alpha")).toHaveLength(1);
});
