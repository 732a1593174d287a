import { expect, test } from "vitest";
import { review } from "../../src/index.js";
import { connect } from "../mcp/client.js";
import { createRepository, LEAK, SILENT, SUM } from "./repository.js";

test("the library reviews a branch or a patch, and refuses an option that it does not know", async () => {
  const box = createRepository();
  const table = {
    cwd: box.project,
    env: box.env,
    seats: [box.seat("ann", { findings: [SUM] }), box.seat("bob", { findings: [] })],
  };
  const running = review(table);
  const stages = new Set();
  for await (const entry of running) if (entry.type === "call_started") stages.add(entry.stage);
  expect([...stages]).toEqual(["find", "examine"]);
  expect((await running).findings).toMatchObject([{ status: "confirmed", found_by: ["ann"] }]);
  const patch = `${box.git("diff", "main")}\n`;
  expect((await review({ ...table, patch, rounds: 1 })).findings).toMatchObject([{ status: "unchecked", line: 2 }]);
  await expect(review({ ...table, failsOn: "high" })).rejects.toMatchObject({ code: "bad_usage" });
});

test("superbrain_review returns the digest, and continues its last review", async () => {
  const box = createRepository();
  box.table({ ann: { findings: [SUM] }, bob: { findings: [] } });
  const { call } = await connect(box);
  const { data } = await call("review", { focus: "totals", wait_s: 100 });
  expect(data).toMatchObject({ status: "complete", digest: expect.stringContaining(SUM.title) });
  const again = await call("review", { again: true, wait_s: 100 });
  expect(box.audit(again.data.id)).toMatchObject({ review: { continues: data.id }, findings: [{ since: "open" }] });

  for (const input of [
    { staged: true },
    { target: "mian" },
    { target: "main", pr: 1 },
    { part_chars: 10 },
    { again: "main" },
  ]) {
    const refusal = await call("review", input);
    expect([refusal.isError, refusal.text]).toEqual([true, expect.not.stringContaining("--")]);
  }
});

test("a follow-up gets the findings and the change, and no names", async () => {
  const box = createRepository();
  box.table({ alpha: { findings: [{ ...SUM, why: "I am Alpha, and it throws." }] }, bravo: { findings: [] } });
  box.write("big.js", "one(); two(); three(); four(); five(); six(); seven();\n".repeat(900));
  const { stdout, stderr } = await box.run(["review"]);
  expect(stdout + stderr).not.toContain("part 1");
  await box.run(["dismiss", "last", "F1", "Orders are never empty."]);
  const id = box.runIds()[0];
  box.commit("The same files", {});
  const { json } = await box.json(["follow-up", id, "How do I test F1?", "--rounds", "1", "-f", "README.md"]);
  expect(json).toMatchObject({ kind: "consultation", status: "complete" });
  expect(json.warnings.join()).not.toContain("as sent before");
  const { prompt } = box.calls("bravo").at(-1);
  expect(prompt).toMatch(/F1 \(confirmed, high\): src\/pay\.js:2: reduce.*gateway\.charge.*How do I test F1\?/s);
  expect(prompt).toContain("dismissed by the change's author: Orders are never empty.");
  expect(prompt).not.toContain("Alpha");

  box.write("src/pay.js", "rewritten();\n");
  const preview = async (...args) => (await box.run(["follow-up", id, "And now?", "--dry-run", ...args])).stdout;
  const [, refresh] = /has changed since\. To refresh it, add (--diff \w+)/.exec(await preview());
  const refreshed = await preview(...refresh.split(" "));
  expect([refreshed.includes("rewritten()"), refreshed.includes("as sent before")]).toEqual([true, false]);
});

test("stats count each finding once, with the user's decisions, after pruning too", async () => {
  const box = createRepository();
  const judge = { expired: "minor" };
  box.table({ alpha: { findings: [SUM, LEAK, SILENT], judge }, bravo: { findings: [SUM], judge } });
  const find = ({ findings }, line) => findings.find((finding) => finding.line === line).id;
  await box.run(["accept", "last", find((await box.json(["review"])).json, 2)]);
  box.script("alpha", { findings: [SUM], judge });
  await box.run(["dismiss", "last", find((await box.json(["review", "--again"])).json, 5)]);

  const listed = (await box.json(["history", "--kind", "review", "initial value"])).json;
  expect(listed.runs.map(({ confirmed_findings }) => confirmed_findings)).toEqual([1, 2]);
  expect((await box.json(["prune", "--keep", "1"])).json.removed).toHaveLength(1);
  expect((await box.json(["stats"])).json.seats.map(({ findings }) => findings)).toEqual([
    { raised: 3, confirmed: 2, accepted: 1, dismissed: 1, alone: 2 },
    { raised: 1, confirmed: 1, accepted: 1, dismissed: 0, alone: 0 },
  ]);
  expect((await box.run(["stats"])).stdout).toMatch(/Found alone\nalpha +3 +2\/3 67% +1 +1 +2\n/);
});
