import { writeFileSync } from "node:fs";
import { join } from "node:path";
import stringWidth from "string-width";
import { expect, test } from "vitest";
import { planBatch } from "../../src/consult/batch/plan.js";
import { sandbox } from "../support/sandbox.js";

const jsonLines = (...lines) => lines.map((line) => `${JSON.stringify(line)}\n`).join("");
const recordsIn = ({ stdout }) => stdout.split("\n").map((line) => JSON.parse(line));
const picks = (...answers) => ({ rounds: answers.map((answer) => ({ text: `ANSWER: ${answer}` })) });
const questions = (count) =>
  jsonLines(...Array.from({ length: count }, (_, index) => ({ question: `Question ${index}?`, expected: 7 })));
const ONE_ROUND = ["batch", "q.jsonl", "--rounds", "1"];

test("scores seats, rounds and the table, in columns that line up, and shows no seat what is expected", async () => {
  const box = sandbox();
  box.config([
    box.seat("ann", picks("Red", "Blue"), { label: "通义千问" }),
    box.seat("bob", picks("Blue", "Blue")),
    box.seat("cyd", picks("Red", "Red")),
  ]);
  const choices = ["Red", "Blue"];
  box.write(
    "q.jsonl",
    jsonLines(
      { question: "Sky?", choices, expected: "B" },
      { question: "Sea?", choices, expected: "blue" },
      { question: "Code?", expected: "zq-4417" },
    ),
  );
  const { stdout, stderr, exitCode } = await box.run(["batch", "q.jsonl"]);

  expect(exitCode).toBe(0);
  expect(stderr).toContain("[3/3]");
  expect(stdout).toContain("3 requests: 3 complete.");
  expect(stdout).toMatch(/通义千问 +0\/3 0% \(0-56\) +2\/3 67% \(21-94\) +0 +2\n/);
  expect(stdout).toMatch(/Bob +2\/3 67% \(21-94\) +2\/3 67% \(21-94\) +0 +0\n/);
  expect(stdout).toMatch(/The table +0\/3 0% \(0-56\) +2\/3 67% \(21-94\) +0 +2\n/);
  expect(
    new Set(
      stdout
        .split("\n")
        .slice(2, 7)
        .map((line) => stringWidth(line)),
    ).size,
  ).toBe(1);
  expect(
    box
      .runIds()
      .map((id) => box.audit(id).verdict.answer)
      .sort(),
  ).toEqual(["Blue", "Blue", "zq-4417"]);
  expect(JSON.stringify(["ann", "bob", "cyd"].map(box.calls))).not.toContain("zq-4417");
  expect((await box.json(["stats"])).json.table.accuracy).toMatchObject({ right: 2, graded: 3 });
});

test("names every bad line, and sends nothing", async () => {
  const box = sandbox();
  box.table({ ann: {}, bob: {} });
  const lines = jsonLines(
    { question: "Fine?" },
    { question: "Typo?", expect: "1" },
    { question: "Choice?", choices: ["Red", "Blue"], expected: "Green" },
    { question: "File?", files: ["missing.txt"] },
    { question: "View?", baseline: "mine" },
    { question: "List?", expected: [1] },
  );
  box.write("q.jsonl", `${lines}\n{"question": "Cut`);
  const { json, exitCode } = await box.json(["batch", "q.jsonl"]);
  expect(exitCode).toBe(2);
  expect([...json.error.message.matchAll(/q\.jsonl:(\d+)/g)].map(([, line]) => Number(line))).toEqual([
    2, 3, 4, 5, 6, 8,
  ]);
  expect(json.error.message).toContain('Did you mean "expected"?');
  expect([box.calls("ann"), box.runIds()]).toEqual([[], []]);
});

test("reads the file as people save it", async () => {
  const box = sandbox();
  box.table({ ann: {}, bob: {} });
  const text =
    '\ufeff// Sums\r\n{"question": "一加一\u2028?", "expected": 2,},\r\n\r\n  {"question": "Sure?", "expected": null} // open';
  for (const encoding of ["utf8", "utf16le"]) {
    box.write("q.jsonl", Buffer.from(text, encoding));
    expect(
      (await planBatch({ file: "q.jsonl", additions: { language: "French" } }, undefined, box.host)).lines,
    ).toMatchObject([
      {
        line: 2,
        plan: {
          header: { question: "一加一\u2028?", expected: "2", request: { short_answer: true, language: "French" } },
        },
      },
      { line: 4, plan: { header: { question: "Sure?", expected: undefined } } },
    ]);
  }
});

test("says once that a JSON list is not JSON Lines", async () => {
  const box = sandbox();
  box.write("q.json", [{ question: "One?" }, { question: "Two?" }]);
  await expect(planBatch({ file: "q.json", additions: {} }, undefined, box.host)).rejects.toThrow("is a JSON list");
});

test("holds no more consultations than allowed, lets no second process in, and prints in the file's order", async () => {
  const box = sandbox();
  const gate = join(box.root, "gate");
  box.table({ ann: { gate }, bob: {} });
  box.write("q.jsonl", questions(5));
  const running = box.run([...ONE_ROUND, "-j", "3", "--json"]);
  await expect.poll(() => box.calls("ann")).toHaveLength(3);
  expect((await box.json(ONE_ROUND)).json.error.code).toBe("busy");
  expect(box.runIds()).toHaveLength(3);
  writeFileSync(gate, "");
  const result = await running;
  expect(recordsIn(result).map(({ metadata }) => metadata.batch.line)).toEqual([1, 2, 3, 4, 5]);
  expect(result.stderr).toContain("The table");
});

test.each(["SIGINT", "SIGKILL"])("after %s, a rerun makes only the missing calls", async (signal) => {
  const box = sandbox();
  box.table({ ann: picks(7), bob: picks(7) });
  box.write("q.jsonl", questions(1));
  await box.run(ONE_ROUND);
  box.write("q.jsonl", questions(3));
  box.script("bob", { hang: true });
  const running = box.run([...ONE_ROUND, "-j", "1"]);
  await expect.poll(() => box.calls("bob")).toHaveLength(2);
  await expect.poll(() => box.journal().map(({ type }) => type)).toContain("call_finished");
  running.kill(signal);
  expect((await running).exitCode).toBe(signal === "SIGINT" ? 130 : undefined);
  expect((await box.run([...ONE_ROUND, "--dry-run"])).stdout).toContain("1 to ask, 1 to resume and 1 done already");

  box.script("bob", picks(7));
  const rerun = await box.run([...ONE_ROUND, "--json", "--timeout", "99"]);
  expect(recordsIn(rerun)).toMatchObject(Array(3).fill({ status: "complete", verdict: { answer: "7" } }));
  expect(rerun.stderr).toMatch(/The table +3\/3/);
  expect([box.calls("ann").length, box.calls("bob").length, box.runIds().length]).toEqual([3, 4, 3]);
});

test("asks again for a repeated line, changed material or --fresh, but not for a corrected answer", async () => {
  const box = sandbox();
  box.table({ ann: picks(7), bob: picks(7) });
  const askedAfter = async (lines, ...flags) => {
    box.write("q.jsonl", jsonLines(...lines));
    await box.run([...ONE_ROUND, "-f", "notes.txt", ...flags]);
    return box.calls("ann").length;
  };
  const line = { question: "How many?", expected: 7 };
  box.write("notes.txt", "first");
  expect(await askedAfter([{ ...line, expected: 8 }])).toBe(1);
  expect(await askedAfter([line])).toBe(1);
  expect(box.audit().verdict.answer).toBe("7");
  expect(await askedAfter([line, line])).toBe(2);
  expect(await askedAfter([line], "--fresh")).toBe(3);
  box.write("notes.txt", "second");
  expect(await askedAfter([line])).toBe(4);
});

test("exits by its worst line, and retries only failed ones", async () => {
  const box = sandbox();
  box.table({ ann: {}, bob: { exit: 1 }, cyd: { exit: 1 } });
  const run = () => box.run(["batch", "-", "--rounds", "1", "--strict"], { input: questions(1) });
  expect((await run()).exitCode).toBe(1);
  box.script("bob", {});
  expect((await run()).exitCode).toBe(3);
  expect((await run()).stdout).toContain("1 request: 1 partial. Skipped 1");
  expect(["ann", "bob", "cyd"].map((id) => box.calls(id).length)).toEqual([1, 2, 2]);
});

test("stops at once when too few seats are installed", async () => {
  const box = sandbox();
  box.config([box.seat("ann"), box.seat("bob", {}, { executable: "no-such-program" })]);
  box.write("q.jsonl", questions(9));
  const { exitCode, stdout, stderr } = await box.run([...ONE_ROUND, "-j", "1"]);
  expect(exitCode).toBe(1);
  expect(stdout).toContain("1 failed, 8 unfinished");
  expect(stderr).toContain("Install the missing CLIs");
});
