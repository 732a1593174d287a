import { expect, test } from "vitest";
import { renderDigest } from "../../src/report/digest.js";
import { connect } from "../mcp/client.js";
import { sandbox } from "../support/sandbox.js";
import { recordedTable } from "./recorded-table.js";

const first = (...points) => ({
  text: `Prose.\n${points.map((point) => `POINT: ${point}\n`).join("")}POSITION: A view.`,
});
const second = (name, verdicts, ranking = "Peer A > Peer B") => ({
  text: `The answer of ${name}.\n\nFLAW in Peer A: It is vague.\n${verdicts}\nPOSITION: A view.\nCHANGED: no\nRANKING: ${ranking}`,
});

test("a model's replies to a design question end in a short digest of conclusions, which a follow-up carries", async () => {
  const box = sandbox();
  box.table(recordedTable("open-tenancy"));
  const { stdout } = await box.run(["consult", "What should our data architecture be?", "--seed", "1"]);
  const { points } = box.audit();
  expect(points.map(({ status }) => status)).toEqual([...Array(7).fill("agreed"), "contested", "rejected"]);
  expect(points[0]).toMatchObject({ raised_by: ["ann", "cyd"], duplicates: [{ id: "P1" }] });
  expect(stdout.match(/^## .*/gm).slice(0, 4)).toEqual([
    "## Positions",
    "## Agreed",
    "## Contested",
    "## Raised by one seat, and accepted",
  ]);
  expect(stdout).toContain("Against: Bob: commitments should gate the main build");
  expect(stdout).not.toMatch(/P\d+: agree|POINT:/);
  expect(stdout.split(/\s+/).length).toBeLessThan(1000);

  const prompts = ["ann", "bob", "cyd"].map((id) => box.calls(id).map(({ prompt }) => prompt));
  const orders = prompts.map(([, prompt]) => prompt.match(/^P\d+/gm));
  expect(orders.map((order) => order.length)).toEqual([14, 14, 14]);
  expect(new Set(orders.map(String)).size).toBe(3);
  const [[asked, revised]] = prompts;
  expect(revised).not.toContain("POINT:");
  expect(revised.startsWith(asked.slice(0, asked.indexOf("## Your reply")))).toBe(true);

  expect(renderDigest({ ...box.audit(), unsaved: true }).match(/^### /gm)).toHaveLength(3);

  await box.run(["follow-up", "last", "Why is P4 contested?", "--rounds", "1"]);
  expect(box.calls("ann")[2].prompt).toMatch(
    /P4 \(contested\): Get the residency[\s\S]*Consultant \w: disagree, commitments/,
  );
});

test("agreement is never invented, and the digest says what it could not count", async () => {
  const box = sandbox();
  box.table({
    ann: {
      rounds: [
        first("Add a cache.", "Buy disks."),
        second("one", "P1: agree\nP2: agree\nP3: disagree, It hides faults."),
      ],
    },
    bob: {
      rounds: [
        first("Do not add a cache."),
        second("two", "P1: disagree, Peer A ignores staleness.\nP2: unsure, The disk graphs.\nP3: agree"),
      ],
    },
    cyd: { rounds: [{ text: "No list.\nPOSITION: Wait." }, second("three", "")] },
  });
  const { stdout, exitCode } = await box.run(["consult", "Cache?", "--seed", "1"]);
  expect(exitCode).toBe(0);
  expect(box.audit().points.map(({ id, status }) => `${id} ${status}`)).toEqual([
    "P1 contested",
    "P3 contested",
    "P2 open",
  ]);
  expect(stdout).toMatch(/Against: Bob: (Ann|Cyd) ignores staleness/);
  expect(stdout).toContain("Unsure: Bob: The disk graphs.");
  expect(stdout).toContain("Cyd listed no points, and judged none of the points.");
  expect(stdout).not.toMatch(/## Agreed|FLAW/);
  for (const name of ["one", "two", "three"]) expect(stdout).toContain(`The answer of ${name}.`);
});

test("an MCP result carries the points", async () => {
  const box = sandbox();
  const judge = second("all", "P1: agree");
  box.table({ ann: { rounds: [first("Measure."), judge] }, bob: { rounds: [first(), judge] } });
  const { data } = await (await connect(box)).call("consult", { question: "What now?", wait_s: 100 });
  expect(data.points).toEqual([{ id: "P1", status: "agreed", text: "Measure.", raised_by: ["ann"] }]);
});

test("points that a resume adds do not change the ids that were judged", async () => {
  const box = sandbox();
  const judge = second("all", "P1: agree\nP2: disagree, No.");
  box.table({
    ann: { rounds: [first("Measure."), judge] },
    bob: { rounds: [first("Rewrite."), judge] },
    cyd: { exit: 1 },
  });
  await box.run(["consult", "What now?"]);
  box.script("cyd", { rounds: [first("Ask."), second("late", "P1: agree\nP3: agree")] });
  const { json } = await box.json(["resume", "last"]);
  expect(json.points.map(({ id, text, status }) => `${id} ${text} ${status}`)).toEqual([
    "P1 Measure. agreed",
    "P3 Ask. open",
    "P2 Rewrite. rejected",
  ]);
});

test("--rounds auto skips round 2 only while the votes are unanimous", async () => {
  const box = sandbox();
  const vote = (answer) => ({ text: `Reasons.\nPOSITION: A view.\nANSWER: ${answer}` });
  box.table({ ann: vote("A"), bob: vote("A"), cyd: { exit: 1 } });
  const ask = ["consult", "Ship?", "--choice", "Ship", "--choice", "Block", "--rounds", "auto"];
  expect((await box.run(ask)).stdout).toContain("Round 2 was skipped, because round 1 was unanimous");
  expect(box.audit()).toMatchObject({ status: "partial", planned_rounds: 1, round_2_skipped: true });
  expect(box.calls("ann")).toHaveLength(1);

  box.script("cyd", vote("B"));
  const { json } = await box.json(["resume", "last"]);
  expect(json).toMatchObject({ status: "complete", planned_rounds: 2, tally: [{ round: 1 }, { round: 2 }] });

  box.script("cyd", vote("A"));
  expect(await box.json([...ask, "--expect", "Ship"])).toMatchObject({ exitCode: 0, json: { status: "complete" } });
  expect(box.calls("ann")).toHaveLength(3);
});

test("synthesize adds a chair with one call, replaces one that failed, and never one that answered", async () => {
  const box = sandbox();
  const rounds = [first("Measure."), second("all", "P1: agree"), { text: "Both would measure." }];
  box.table({ ann: { rounds }, bob: { rounds }, cyd: { exit: 1 } });
  await box.run(["consult", "What now?"]);
  expect((await box.run(["synthesize", "last", "--chair", "cyd"])).stdout).toContain("**Cyd** (chair,");
  const { stdout } = await box.run(["synthesize", "last", "--chair", "bob"]);
  expect(stdout).toMatch(/## Synthesis\n\n### Bob \(chair\)\n\n> Both would measure\./);
  expect(stdout).not.toContain("Resumed");
  expect(["ann", "bob", "cyd"].map((id) => box.calls(id).map(({ round }) => round))).toEqual([
    [1, 2],
    [1, 2, 3],
    [1, 3],
  ]);
  expect(box.calls("bob")[2].prompt).toContain("P1 (agreed): Measure.");
  expect(await box.run(["synthesize", "last", "--chair", "ann"])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("already has a synthesis, by Bob"),
  });

  box.script("cyd", { rounds });
  expect((await box.json(["resume", "last"])).json.chair.rounds[0]).toMatchObject({
    ok: true,
    attempts: [{ ok: true }],
  });
});

test("an agreement shows its reservation wherever that stands, and no other remark", async () => {
  const box = sandbox();
  box.table({
    ann: { rounds: [first("Add a replica."), second("Ann", "P1: agree, with the caveat that it lags\nP2: agree")] },
    bob: { rounds: [first("Add an index."), second("Bob", "P1: agree, it is the only cheap way\nP2: agree")] },
  });
  const { stdout } = await box.run(["consult", "What now?"]);
  expect(stdout.match(/\w+ agrees.*/g)).toEqual(["Ann agrees: with the caveat that it lags"]);
});
