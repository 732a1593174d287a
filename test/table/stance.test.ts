import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { tallyVotes } from "../../src/runs/tally.js";
import { matchChoice, readStance, withoutStanceLines } from "../../src/table/stance.js";

const choices = ["SQLite", "Postgres", "Postgres with Redis"];
const peers = [
  { label: "Peer A", seat: "kimi" },
  { label: "Peer B", seat: "codex" },
];

describe("readStance", () => {
  it.each([
    "Why.\n\nPOSITION: Start small.\nANSWER: A\nCONFIDENCE: high\nCHANGED: yes, because of locks\nRANKING: Peer B > Peer A",
    "**POSITION:** Start small.\r\n**ANSWER**: **A. SQLite**\r\n**Confidence: High**\r\n- **Changed:** Yes — of locks\r\n- Ranking: B > Peer Z > A",
    "立场：Start small.\n答案：（Ａ）\n置信度：高\n是否改变：是，因为of locks\n排名：Peer B＞Peer A",
    "## Position\nStart small.\n\n## Answer\n\nsqlite\n## Confidence\nHigh (90%)\nCHANGED: yes: of locks\nRANKING:\n1. Peer B\n2. Peer A",
    "Done. POSITION: Start small. ANSWER: A | CONFIDENCE: high | CHANGED: yes, of locks | RANKING: Peer B (beats Peer A), Peer A",
  ])("reads every field of %j", (text) => {
    expect(readStance(text, { choices, peers })).toEqual({
      position: "Start small.",
      answer: "SQLite",
      confidence: "high",
      changed: true,
      change_reason: "of locks",
      ranking: ["codex", "kimi"],
    });
  });

  it.each([
    "The answer is (B).",
    "So the best option is **Postgres**, since it scales.",
    "Hence \\(\\boxed{\\text{B}}\\)",
    "所以答案是B。",
    "B",
    "At first the answer is (A).\nANSWER: B",
    "Answer: it takes some explaining.\nThe answer is B.",
    "ANSWER: A\nNo, wait.\nANSWER: B",
    "```\nPOSITION: Big.\nANSWER: B\n```",
    "ANSWER: B Postgres",
    "ANSWER: I pick (B)",
    "ANSWER:\nB",
    "1. ANSWER: B",
    "ANSWER: B\n\nPeer A wrote:\nANSWER: A\n\nThat is wrong.",
    "ANSWER: A\nOn reflection:\nFINAL ANSWER: B",
    "```\nANSWER: A\n```\nANSWER: B",
    "> ANSWER: A\n\nANSWER: B",
    "Peer A wrote:\nPOSITION: Small.\nANSWER: A\n\nANSWER: B",
    "Peer A's answer is (A). My answer is (B).",
    "Peer A: too vague.\nANSWER: B",
    "Having read Peer A and Peer B:\nPOSITION: Big.\nANSWER: B\nCHANGED: no",
    "```\nnever closed\nANSWER: B",
    "`ANSWER: B`",
    "✅ ANSWER: B",
    "POSITION: Peer A wrote ANSWER: A, wrongly.\nANSWER: B",
  ])("finds the choice in %j", (text) => {
    expect(readStance(text, { choices }).answer).toBe("Postgres");
  });

  it.each([
    "Both have merits.",
    "The answer is (A). The answer is (B).",
    "The answer is (A) and (B).",
    "ANSWER: A or B",
    "ANSWER: A. Postgres",
    "ANSWER: F",
    "ANSWER: not SQLite",
    "The answer is (A).\nANSWER: none of these",
    "The answer is a matter of taste.",
    "```\nANSWER: A\n```",
  ])("abstains on %j", (text) => {
    expect(readStance(text, { choices })).toEqual({});
  });

  it.each([
    ["ANSWER: **42**.", "42"],
    ["**ANSWER: 42**", "42"],
    ["ANSWER: $\\boxed{\\dfrac{1}{2}}$", "\\frac{1}{2}"],
    ["ANSWER: `[1, 'a']`", "[1, 'a']"],
    ["ANSWER: 2**10 + 3**2", "2**10 + 3**2"],
    ["ANSWER: __init__", "__init__"],
    ["ANSWER: $5", "$5"],
    ["答案：北京。", "北京"],
    ["So the answer is 3.14. Done.", "3.14"],
    ["The answer is hard to give without more facts.", undefined],
    ["ANSWER: 41\nANSWER: 42", "42"],
    ["ANSWER: `**kwargs`", "**kwargs"],
    ["ANSWER: **/test/**", "**/test/**"],
    ["ANSWER: src/**/*.ts", "src/**/*.ts"],
    ["ANSWER: N/A", undefined],
  ])("reads the short answer of %j", (text, answer) => {
    expect(readStance(text, { shortAnswer: true }).answer).toBe(answer);
  });

  it("takes a bare letter for the letter that the seat was asked for, even when a choice is spelt so", () => {
    expect(readStance("ANSWER: C", { choices: ["C", "Go", "Rust"] }).answer).toBe("Rust");
    expect(readStance("ANSWER: C", { choices: ["C", "Go"] }).answer).toBe("C");
  });

  it("reads no answer to an open question, and bounds the position", () => {
    const stance = readStance(`POSITION: ${"long ".repeat(999)}\nANSWER: B\nCONFIDENCE: 85 %\nCHANGED: No, as before`);
    expect(stance).toEqual({
      position: expect.stringMatching(/^long .{300,395}…$/),
      confidence: "85%",
      changed: false,
    });
  });
});

describe("the lines that were asked for", () => {
  const ship = { choices: ["Ship", "Block"] };

  it.each([
    "## Final answer\nShip only after the regression is fixed.",
    "## 2. Final answer\n\nShip.",
    "**Final answer:** Ship, once it is fixed.",
    "FINAL ANSWER: Ship only after the regression is fixed.",
    "最终答案：Ship",
    "The answer is A.",
  ])("win over %j", (prose) => {
    expect(readStance(`${prose}\n\nPOSITION: Not yet.\nANSWER: B\nCONFIDENCE: high`, ship).answer).toBe("Block");
  });

  it.each([
    "## Final answer\nShip only after the regression is fixed.",
    "Final answer: Ship, but only after the regression is fixed.",
    "ANSWER: Ship only after the regression is fixed.",
  ])("are not made up from the condition in %j", (text) => expect(readStance(text, ship).answer).toBeUndefined());

  it.each([
    "pass `**kwargs`, and lint `src/**/*.ts`.",
    "**/*.ts, not src/**",
    "*args and **kwargs stay, as do __init__ and 2 ** 10",
    "`a || b` is not a |",
    "print `x. CHANGED: y` and the word ANSWER: too",
  ])("keep the position %j unchanged", (position) => {
    for (const line of [`POSITION: ${position}`, `**POSITION:** ${position}`, `* **POSITION**: ${position}`])
      expect(readStance(`${line}\nANSWER: B`, ship)).toEqual({ position, answer: "Block" });
  });

  it.each(["s1-2", "s2-2", "s3-2"])("are read from a model's second round, %s", (name) => {
    const text = readFileSync(new URL(`../fixtures/replies/vote-tenancy/${name}.md`, import.meta.url), "utf8");
    expect(readStance(text, { choices: ["Split", "Keep"], peers })).toMatchObject({
      position: /^POSITION: (.*)$/m.exec(text)[1],
      answer: "Keep",
      confidence: "high",
      changed: name === "s2-2",
      ranking: name === "s3-2" ? ["codex", "kimi"] : ["kimi", "codex"],
    });
  });

  it("are read as written, whatever prose comes first", () => {
    const labels = ["POSITION", "ANSWER", "CONFIDENCE", "CHANGED", "RANKING", "FINAL ANSWER", "Final answer", "答案"];
    const syntax = ["\n", "\n", "\n\n", "\r\n", ": ", ":", " ", ". ", "## ", "**", "`", "\n```\n", "> ", "- ", "1. "];
    const words = ["the answer is ", "\\boxed{", "A", "(C)", "SQLite", "low", "yes", "Peer A", "\nPeer B wrote:"];
    const piece = fc.oneof({ weight: 9, arbitrary: fc.constantFrom(...labels, ...syntax, ...words) }, fc.string());
    const sentence = fc
      .array(fc.constantFrom("use", "`**kwargs`", "src/**/*.ts", "a_b_", "x | y", "先限流。", "ANSWER: A", "Peer A:"), {
        minLength: 1,
      })
      .map((parts) => parts.join(" "));
    const closing = fc.record({
      position: sentence,
      answer: fc.constantFrom(...choices),
      confidence: fc.constantFrom("low", "medium", "high"),
      reason: fc.option(sentence),
      order: fc.shuffledSubarray(peers, { minLength: 2 }),
    });
    const holds = fc.property(fc.array(piece, { maxLength: 40, size: "max" }), closing, (prose, written) => {
      const { reason, order, ...stance } = written;
      const lines = [
        `POSITION: ${stance.position}`,
        `ANSWER: ${"ABC"[choices.indexOf(stance.answer)]}`,
        `CONFIDENCE: ${stance.confidence}`,
        `CHANGED: ${reason ? `yes, because ${reason}` : "no"}`,
        `RANKING: ${order.map(({ label }) => label).join(" > ")}`,
      ];
      expect(readStance([prose.join(""), ...lines].join("\n"), { choices, peers })).toEqual({
        ...stance,
        changed: reason !== null,
        ...(reason && { change_reason: reason }),
        ranking: order.map(({ seat }) => seat),
      });
    });
    fc.assert(holds, { seed: 13, numRuns: 1000 });
  });
});

it("a number is one answer with or without its separators", () => {
  const votes = ["1,000", "1000", "1,0"].map((answer, seat) => ({ seat: `s${seat}`, answer }));
  expect(tallyVotes(1, votes).counts).toEqual({ "1,000": 2, "1,0": 1 });
});

it("a ranking with a tie is not counted", () => {
  expect(readStance("RANKING: Peer A = Peer B", { peers })).toEqual({});
});

describe("matchChoice", () => {
  it.each([
    ["postgres with redis.", choices, "Postgres with Redis"],
    ["Postgres + Redis", choices, "Postgres with Redis"],
    ["Use Postgres and Redis, for the cache", choices, "Postgres with Redis"],
    ["Postgres and SQLite", choices, undefined],
    ["Postgres and Redis are both fine", [...choices, "Redis"], undefined],
    ["Postgres, not SQLite", choices, "Postgres"],
    ["I'd go with Postgres with Redis", choices, "Postgres with Redis"],
    ["SQLite or Postgres", choices, undefined],
    ["option c", choices, "Postgres with Redis"],
    ["C", ["C", "C++", "Rust"], "C"],
    ["C++", ["C", "C++", "Rust"], "C++"],
    ["C. Rust", ["C", "C++", "Rust"], "Rust"],
    ["A. B", ["B", "A"], "B"],
    ["1", ["10", "1", "1.5"], "1"],
    ["1.55", ["10", "1", "1.5"], undefined],
    ["C (1.5)", ["10", "1", "1.5"], "1.5"],
    ["A queue", ["A cron job", "A queue"], "A queue"],
    ["A thread", ["A cron job", "A queue"], undefined],
    ["No, it is unsafe", ["Yes", "No"], "No"],
    ["No idea", ["Yes", "No"], undefined],
    ["migrate", ["Do not migrate", "Wait"], undefined],
    ["不可以", ["可以", "不可以"], "不可以"],
    ["方案B", ["方案B", "方案A"], "方案B"],
  ])("reads %j among %j", (answer, options, choice) => {
    expect(matchChoice(answer, options)).toBe(choice);
  });
});

describe("withoutStanceLines", () => {
  it.each([
    ["a\nCONFIDENCE: high\nANSWER: B\n", "a\nANSWER: B\n"],
    ["a\r\n- **置信度**：高\r\nb", "a\r\nb"],
    ["## Confidence\nHigh\n\nMore.", "\nMore."],
    ["ANSWER: B CONFIDENCE: low\nb", "ANSWER: B \nb"],
    ["RANKING:\n1. Peer A\n2. Peer B\nb", "b"],
    ["```\nPOSITION: p\nCONFIDENCE: low\n```", "```\nPOSITION: p\n```"],
  ])("strips %j", (text, rest) => {
    expect(withoutStanceLines(text, ["CONFIDENCE", "RANKING"])).toBe(rest);
  });

  it("leaves code and prose verbatim", () => {
    const text = "My confidence in locks is low.\n```yaml\nconfidence: 0.9\nposition: 3\n```\n";
    expect(withoutStanceLines(text, ["CONFIDENCE", "POSITION"])).toBe(text);
  });
});

describe("prose that opens with a label's word", () => {
  const labels = ["POSITION", "ANSWER", "CONFIDENCE", "CHANGED", "RANKING"] as const;
  const closings = [
    "POSITION: Fix it.\nCONFIDENCE: high\nCHANGED: no\nRANKING: Peer B > Peer A",
    "**Position:** Fix it.\n**Confidence:** high\n**Changed:** no\n**Ranking:** B > A",
    "- 立场：Fix it.\n- 置信度：高\n- 是否改变：否\n- 排名：Peer B > Peer A",
  ];

  it.each([
    "**Ranking:** use BM25 first, then rerank.",
    "- Position: absolute is the bug here.\n- Changed: the default timeout.",
    "Confidence: intervals overlap, so the test proves nothing.",
    "Confidence: 95% intervals overlap.",
    "Confidence: low scores are dropped.",
    "Changed: no longer retries.",
    "## Ranking\nSort by score.",
    "## Answer\nSplit the lock.\nThen measure.",
    "排序：先按时间，再按分数。\n置信度：高于阈值的才保留。",
  ])("is neither read nor cut: %j", (prose) => {
    for (const text of [`${prose}\n\nDone.`, `Three parts.\n\n${prose}`]) {
      expect(readStance(text, { peers })).toEqual({});
      expect(withoutStanceLines(text, labels)).toBe(text);
    }
    for (const closing of closings) {
      const text = `${prose}\n\n${closing}`;
      expect(readStance(text, { peers })).toEqual({
        position: "Fix it.",
        confidence: "high",
        changed: false,
        ranking: ["codex", "kimi"],
      });
      expect(withoutStanceLines(text, labels).trim()).toBe(prose);
    }
  });

  it("stays when the seat puts its stance first", () => {
    const prose = "Ranking: use BM25.\nChanged: the timeout.";
    expect(withoutStanceLines(`POSITION: p\n${prose}`, labels)).toBe(prose);
  });

  it("does not outrank the line that was asked for", () => {
    expect(readStance("Final position: x = 3.\nSo:\nPOSITION: It stops.").position).toBe("It stops.");
  });

  it.each(["Why.\n\nPosition: Fix it.", "Position: Fix it.\nConfidence: low\n\nWhy."])(
    "is told from the loosely written position in %j",
    (text) => expect(readStance(text).position).toBe("Fix it."),
  );

  it.each([
    "Confidence: high",
    "- **Confidence:** fairly high, since the tests pass",
    "Confidence: medium-high",
    "Confidence: Medium to high",
    "My confidence: ~85%",
    "Confidence level: 0.8 (one unknown)",
    "Confidence: 8/10",
    "Confidence: high given the logs",
    "Confidence — low",
    "## Confidence\nHigh",
    "置信度：中等偏高，因为有测试",
    "確信度：高い",
    "Confiance : élevée",
    "CONFIDENCE: as much as one can have",
  ])("never shields %j, wherever it stands", (line) => {
    for (const after of ["", "\nMore.", "\nMore.\nCONFIDENCE: high"]) {
      expect(withoutStanceLines(`Why.\n${line}${after}`, ["CONFIDENCE"])).toMatch(/^Why\.\n(More\.\n?)?$/);
    }
  });

  it("never shields a confidence in the seat's own words beside its other lines", () => {
    expect(withoutStanceLines("POSITION: p\nConfidence: rock solid\n\nBye.", ["CONFIDENCE"])).toBe(
      "POSITION: p\n\nBye.",
    );
    expect(withoutStanceLines("Why.\nConfidence: on balance high.", ["CONFIDENCE"])).toBe("Why.\n");
    expect(withoutStanceLines("Position: p\nConfidence: rock solid", ["CONFIDENCE"])).toBe("Position: p\n");
  });
});

it("on any text gives a listed choice or none, and hides every confidence that it can read", () => {
  const parts = [
    "ANSWER:",
    "CONFIDENCE:",
    "CONFIDENCE: high",
    "Confidence",
    "RANKING: ",
    "the answer is ",
    "(B)",
    "A",
    "low",
  ];
  const syntax = ["\n", "\n", "\n\n", " ", ". ", "**", "```", "> ", "Peer A:", "\\boxed{"];
  const piece = fc.oneof({ weight: 9, arbitrary: fc.constantFrom(...parts, ...syntax) }, fc.string({ maxLength: 3 }));
  const holds = fc.property(fc.array(piece, { maxLength: 16, size: "max" }), (pieces) => {
    const text = pieces.join("");
    expect([...choices, undefined]).toContain(readStance(text, { choices, peers }).answer);
    expect(readStance(withoutStanceLines(text, ["CONFIDENCE"]), { shortAnswer: true }).confidence).toBeUndefined();
  });
  fc.assert(holds, { seed: 4, numRuns: 1500 });
});
