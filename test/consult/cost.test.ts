import { expect, test } from "vitest";
import { planConsultation } from "../../src/consult/plan.js";
import { estimateRuns } from "../../src/consult/table-estimate.js";
import { consult, review } from "../../src/index.js";
import { sandbox } from "../support/sandbox.js";

/** Each call of such a seat reports one cent. */
const REPORTING = { format: "claude-json" };

test("an estimate covers every round, part and the chair, and leaves out seats that cannot be asked", async () => {
  const box = sandbox();
  box.config([box.seat("alpha", {}, { price: { input: 1, output: 10 }, effort: "low" }), box.seat("beta"), "kimi"]);
  const plan = await planConsultation({ request: { question: "Q" }, chair: "beta" }, box.host);
  const prompts = ["a".repeat(4000), "b".repeat(8000)];
  const { seats, calls, cost_usd } = await estimateRuns(plan, [{ plan, prompts }], box.host);
  // 3,000 tokens in each round, and in round 2 two replies for each of the two parts.
  expect(seats).toMatchObject([
    { id: "alpha", calls: 4, input_tokens: 10_000, output_tokens: 4000, cost_usd: 0.05, request_cost_usd: 0.006 },
    { id: "beta", role: "seat", output_tokens: 8000, cost_usd: null },
    { id: "beta", role: "chair", calls: 1 },
  ]);
  expect([calls, cost_usd]).toEqual([9, 0.05]);
});

test("a seat with no model is estimated as the one that it last reported", async () => {
  const box = sandbox();
  box.table({ alpha: { ...REPORTING, model: "gpt-4o" }, beta: {} });
  await consult("Q", { rounds: 1, cwd: box.project, env: box.env });
  const { stdout } = await box.run(["consult", "Q", "--dry-run"]);
  expect(stdout).toMatch(/Alpha: 2 calls, .* ~\$0\.04\d+ as gpt-4o\n {2}Beta: 2 calls, .* no known price/);
});

test("input that would pass the limit is refused, in a consultation and in a review", async () => {
  const box = sandbox();
  box.config([box.seat("alpha", {}, { price: { input: 1000, output: 0 } }), box.seat("beta")]);
  const { exitCode, stderr } = await box.run(["consult", "Q", "--max-cost", "0.01"]);
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining("The input alone")]);
  const patch = "diff --git a/a.js b/a.js\n--- a/a.js\n+++ b/a.js\n@@ -1 +1 @@\n-old\n+new\n";
  const options = { patch, limits: { max_cost_usd: 0.01 }, cwd: box.project, env: box.env };
  await expect(Promise.resolve(review(options))).rejects.toThrow("The input alone");
  expect([box.calls("alpha"), box.runIds()]).toEqual([[], []]);
});

test("once the limit is spent no call starts, and resume needs a higher one", async () => {
  const box = sandbox();
  box.table({ alpha: REPORTING, beta: REPORTING, gamma: {} });
  const { stdout, exitCode } = await box.run(["consult", "Q", "--max-cost", "0.015"]);
  expect([exitCode, box.audit().stopped.reason, box.calls("gamma").length]).toEqual([1, "max_cost", 1]);
  expect(stdout).toContain("cannot count Gamma");
  expect(stdout).toContain("Cost: Alpha ~$0.0100, Beta ~$0.0100, Gamma unknown.");
  expect((await box.run(["resume", "last"])).exitCode).toBe(2);
  const { json } = await box.json(["resume", "last", "--max-cost", "1"]);
  expect(json).toMatchObject({ status: "complete", cost_usd: 0.04, cost_estimated: true });
});

test("the lines of a batch share one limit, which counts only this command's calls", async () => {
  const box = sandbox();
  box.table({ alpha: REPORTING, beta: REPORTING });
  box.write("q.jsonl", '{"question": "One?"}\n{"question": "Two?"}\n');
  const run = () => box.run(["batch", "q.jsonl", "-j", "1", "--max-cost", "0.015"]);
  expect((await run()).stderr).toContain("$0.0200 is spent");
  expect([box.calls("alpha").length, box.runIds().length]).toEqual([1, 1]);
  expect((await run()).stdout).toContain("1 complete, 1 unfinished");
  expect([box.calls("alpha").length, box.runIds().length]).toEqual([2, 1]);
});

test("a batch's dry run estimates each line that it would ask, and stats marks what was estimated", async () => {
  const box = sandbox();
  box.config([box.seat("alpha", REPORTING, { price: { input: 1000, output: 0 } }), box.seat("beta")]);
  box.write("q.jsonl", '{"question": "One?"}\n');
  await box.run(["batch", "q.jsonl", "--rounds", "1"]);
  box.write("q.jsonl", '{"question": "One?"}\n\n{"question": "Two?"}\n');
  const { stdout } = await box.run(["batch", "q.jsonl", "--rounds", "1", "--dry-run", "--json"]);
  const alone = await box.json(["consult", "Two?", "--rounds", "1", "--dry-run"]);
  expect(alone.json.estimate.cost_usd).toBeGreaterThan(0);
  expect(stdout.split("\n").map((line) => JSON.parse(line))).toEqual([
    { dry_run: true, line: 1, step: "skip" },
    { dry_run: true, line: 3, step: "ask", estimate: alone.json.estimate },
  ]);
  expect((await box.run(["stats"])).stdout).toMatch(/~\$0\.10\b[\s\S]*~ marks a cost/);
});
