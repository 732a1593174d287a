import { describe, expect, test } from "vitest";
import { readPoints, readPointVerdicts } from "../../src/table/points.js";
import { checkClosingLines } from "../../src/table/reply.js";
import { extractRevisedAnswer } from "../../src/table/revised-answer.js";
import { readStance } from "../../src/table/stance.js";

describe("points", () => {
  test.each([
    "POINT: One.\nPOINT: Two.\nPOSITION: Go.",
    "**POINT:** One.\n\n**POINT:** Two.\n\n**POSITION:** Go.",
    "- POINT: One.\r\n- POINT: Two.\r\n- POSITION: Go.",
    "POINT 1: One.\nPOINT 2: Two.\nPOSITION: Go.",
    "POINTS:\n- One.\n- Two.\n\nPOSITION: Go.",
    "POINT: One. POINT: Two. POSITION: Go.",
    "Point: One.\nPoint: Two.\nPosition: Go.\nConfidence: high",
    "要点：One.\n要点：Two.\nPOSITION: Go.",
    "```\nPOINT: One.\nPOINT: Two.\nPOSITION: Go.\n```",
    "POSITION: Go.\nPOINT: One.\nPOINT: Two.\nPOINT: Two.",
  ])("are read from %j, and so is the position", (closing) => {
    const reply = `Point: this is prose.\n\n\`\`\`sql\nPOINT: (1 2)\n\`\`\`\n> POINT: Quoted.\n\nMore prose.\n\n${closing}`;
    expect(readPoints(reply)).toEqual(["One.", "Two."]);
    expect(readStance(reply).position).toBe("Go.");
  });

  test("a reply that is cut among its points carries a warning", () => {
    expect(checkClosingLines(`${"A sentence. ".repeat(60)}\nPOINT: One.\nPOINT: Two is about`)).toHaveLength(1);
  });
});

describe("verdicts", () => {
  const read = (text) => readPointVerdicts(text, ["P1", "P2", "P3"]);

  test.each([
    ["P1: agree", { verdict: "agree" }],
    ["- **P1:** Agree.", { verdict: "agree" }],
    ["**P1**: **agree**", { verdict: "agree" }],
    ["P1 (use a replica) - agreed", { verdict: "agree" }],
    ["| P1 | disagree | It is slow. |", { verdict: "disagree", reason: "It is slow." }],
    ["P1: disagree, because it is slow.", { verdict: "disagree", reason: "it is slow." }],
    ["P1: I do not agree: it is slow", { verdict: "disagree", reason: "it is slow" }],
    ["P1：不同意，因为太慢。", { verdict: "disagree", reason: "太慢。" }],
    ["P1: partly agree, for reads", { verdict: "unsure", reason: "partly agree, for reads" }],
    ['P1: "disagree", it is slow', { verdict: "disagree", reason: "it is slow" }],
    ["P1: mostly disagree", { verdict: "disagree", reason: "mostly disagree" }],
    ["P1: unsure, a load test", { verdict: "unsure", reason: "a load test" }],
    ["P1: I don't agree that it is first", { verdict: "disagree", reason: "I don't agree that it is first" }],
    ["P1: agree on why, but not on how", { verdict: "unsure", reason: "agree on why, but not on how" }],
    ["P1: agree on why but not on how", { verdict: "unsure", reason: "agree on why but not on how" }],
    [
      "P1: agree that it is on rows, not on tables",
      { verdict: "agree", reason: "agree that it is on rows, not on tables" },
    ],
    ["P1：基本同意", { verdict: "agree" }],
    ["P1：不完全同意", { verdict: "unsure", reason: "不完全同意" }],
    ["P1：无法同意，太慢", { verdict: "disagree", reason: "太慢" }],
    ["P1: same as P2", { verdict: "same", same_as: "P2" }],
    ["P1: agree (same as P2)", { verdict: "agree", same_as: "P2" }],
    ["P1: agree, but not the same as P2", { verdict: "agree", reason: "but not the same as P2" }],
    ["P1: agree\nOn reflection:\nP1: disagree", { verdict: "disagree" }],
  ])("%j", (line, expected) => expect(read(line)).toEqual([{ id: "P1", ...expected }]));

  test("several may share a line", () => {
    expect(read("P1, P2: agree; P3: disagree").map(({ verdict }) => verdict)).toEqual(["agree", "agree", "disagree"]);
  });

  test.each([
    ["P1: agree; P2, P3: disagree, slow", "agree disagree disagree"],
    ["P2: disagree\nP1–P3: agree otherwise", "agree disagree agree"],
    ["P1: agree, P2: same as P1, P3: unsure", "agree same unsure"],
  ])("%j holds three verdicts", (line, expected) => {
    expect(read(line).map(({ verdict }) => verdict)).toEqual(expected.split(" "));
  });

  test.each([
    "P1: fix the outage first",
    "P9: agree",
    "P1: 不能同意更多",
    "P1: agree? No.",
    "P1: same as P9",
    "> P1: agree",
    "```\nP1: agree\n```",
    "P1: agreement is rare",
  ])("%j is not counted", (text) => expect(read(text)).toEqual([]));
});

const JUDGED = [{ id: "P1" }, { id: "P2" }];

test.each([
  "Use it.\n\n**Use Postgres, not Redis.**",
  "Because it is durable.\n\n**Final answer:**\nPostgres.",
  "P0: Agree on a rollback plan",
  "| When | Work |\n|---|---|\n| Now | Measure |",
])("an answer that ends in %j stays whole", (answer) => {
  const table = "### Points\n\n| Point | Verdict |\n|---|---|\n| **P1** | Agree |\n\n---\n\n**POSITION:** Go.";
  expect(extractRevisedAnswer(`${answer}\n\nFLAW in Peer A: Slow.\n\n${table}`, JUDGED)).toBe(answer);
});

test("the revised answer is what is left without the flaws, the verdicts and the closing lines", () => {
  const answer = "Use a replica.\n\n**Order:**\n\nP1: the outage\n\n```\nP2: agree\n```";
  const rest =
    "**FLAW in Peer A:** Slow.\n\nFLAW in Peer B: Dear.\n\n## Points\n\nP1: agree\nP2: same as P1\n\nPOSITION: Go.";
  expect(extractRevisedAnswer(`${answer}\n\n### Flaws\n${rest}`, JUDGED)).toBe(answer);
  expect(extractRevisedAnswer(`Peer A is slow.\n\n## Final answer\n\n${answer}\nCHANGED: no`)).toBe(answer);
});

test("a sentence that a CLI has wrapped is read whole, and an unfinished one takes no other line", () => {
  const long = "Move the nightly export to a replica before the next release, and do";
  const wrapped = `${long}\n  not touch the primary.`;
  const whole = `${long} not touch the primary.`;
  const reply = `Use it.\n\nFLAW in Peer A: ${wrapped}\nP1: disagree, ${wrapped}\nP2: unsure, ${long}\nPOSITION: ${wrapped}`;
  expect(readPointVerdicts(reply, ["P1", "P2"]).map(({ reason }) => reason)).toEqual([whole, long]);
  expect(readStance(reply).position).toBe(whole);
  expect(extractRevisedAnswer(reply, JUDGED)).toBe("Use it.");
  expect(extractRevisedAnswer(`POSITION: ${long}\nUse it.\n\nFLAW in Peer A: ${long}\n就这样。`)).toBe(
    "Use it.\n\n就这样。",
  );
  expect(readPoints(`POINT: ${wrapped}\nPOINT: ${long}\nPOINT: Short\nThanks!`)).toEqual([whole, long, "Short"]);
});
