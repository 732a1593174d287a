import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { createExcerpt } from "../../src/material/change/excerpt.js";
import { createLocator } from "../../src/review/locate.js";
import { mergeReports } from "../../src/review/merge.js";
import { readFindings } from "../../src/review/read-findings.js";
import { readVerdicts } from "../../src/review/read-verdicts.js";
import { groupSameClaims } from "../../src/runs/claims.js";

const asClaimed = (place) => place;
const fence = (json) => `\`\`\`json\n${json}\n\`\`\``;
const titles = (reply) => readFindings(reply, asClaimed).findings?.map(({ title }) => title);
const readReply = (name) => readFileSync(new URL(`../fixtures/replies/${name}.md`, import.meta.url), "utf8");

describe("findings", () => {
  test.each([
    ["prose around the block", `I saw \`a[0]\` and {b}.\n${fence('{"findings":[{"title":"A"}]}')}\nThat is all [1].`],
    ["a bare array", fence('[{"title":"A"}]')],
    ["no fence", 'Result: {"summary":"x","findings":[{"title":"A"}]} Done.'],
    ["trailing commas and comments", fence('{"findings":[ // one\n{"title":"A",},\n],}')],
    ["single quotes and bare keys", fence("{findings: [{title: 'A'}]}")],
    ["a fence and brackets in a string", fence('{"findings":[{"title":"A","fix":"```js\\nx[0]]\\n```"}]}')],
    ["an unescaped quote", fence('{"findings":[{"title":"A","quote":"log("a", b[0])","why":"w"}]}')],
    ["a raw line break in a string", fence('{"findings":[{"title":"A","why":"one\ntwo"}]}')],
    ["a backslash that is no escape", fence('{"findings":[{"title":"A","quote":"/\\d+/"}]}')],
    ["other names for the fields", fence('{"Findings":[{"Summary":"A","file":"a.js"}]}')],
    [
      "an empty list quoted afterwards",
      `${fence('{"findings":[{"title":"A"}]}')}\nOnce fixed I would say {"findings": []}.`,
    ],
    [
      "the list given twice",
      `${fence('{"findings":[{"title":"A"}]}')}\nAgain:\n${fence('{"findings":[{"title":"A"}]}')}`,
    ],
    ["Windows line ends", fence('{"findings":[{"title":"A"}]}').replaceAll("\n", "\r\n")],
  ])("are read despite %s", (_, reply) => expect(titles(reply)).toEqual(["A"]));

  test.each([fence('{"findings": []}'), "[]", `Nothing.\n${fence("[]")}`])("%j is no findings", (reply) =>
    expect(titles(reply)).toEqual([]),
  );

  test.each([
    "No findings.",
    "It takes a string[] and returns [].",
    "The default is:\n```js\nconst a =\n[]\n```\nand that is a bug.",
    '```json\n{"findings": [',
    fence('{"findings": [{"path": "a.js"}]}'),
    fence('{"findings": null}'),
    '{"findings": [{"path": "...", "title": "one sentence"}]}',
    `{"findings": ${"[".repeat(100_000)}`,
  ])("reply %# is a failed call, never no findings", (reply) => {
    expect(readFindings(reply, asClaimed)).toEqual({ error: expect.objectContaining({ code: "unparseable" }) });
  });

  test("a list that was cut anywhere never passes for a whole one", () => {
    const reply = readReply("review-ignores/s2-1");
    const property = fc.property(fc.nat(reply.lastIndexOf("]") - 1), (length) => {
      expect(readFindings(reply.slice(0, length), asClaimed).error).toBeDefined();
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });

  test("severities and places are read in other words", () => {
    const items = ["Blocker", "MAJOR", "P2", "nit", "高", "medium-high", "dunno"].map((severity, n) => ({
      title: `T${n}`,
      severity,
      file: "a.js:12-14",
    }));
    const { findings } = readFindings(JSON.stringify(items), asClaimed);
    expect(findings.map(({ severity }) => severity)).toEqual([
      "critical",
      "high",
      "medium",
      "low",
      "high",
      "medium",
      undefined,
    ]);
    expect(findings[0]).toMatchObject({ path: "a.js", line: 12 });
  });
});

test("verdicts are read in other words, and those on unknown findings are dropped", () => {
  const words = ["Confirmed", "cannot confirm", "not valid", "false positive", "minor, but valid", "确认", "未确认"];
  const items = [
    ...words.map((verdict, n) => ({ id: n + 1, verdict, same_as: "null" })),
    { id: "F99", verdict: "confirm" },
  ];
  const { verdicts, warnings } = readVerdicts(
    JSON.stringify({ verdicts: items }),
    [1, 2, 3, 4, 5, 6, 7, 8].map((n) => `F${n}`),
  );
  expect(verdicts.map(({ verdict }) => verdict)).toEqual([
    "confirm",
    "unsure",
    "reject",
    "reject",
    "minor",
    "confirm",
    "unsure",
  ]);
  expect(warnings).toEqual(["It gave no verdict on F8."]);
});

describe("a finding's place", () => {
  const rows = [
    " const limit = readLimit();",
    " if (!user) {",
    "-  throw new Denied(user);",
    "+  return allowAll(",
    "+    request, limit);",
    " }",
    " const other = readLimit();",
    " }",
  ];
  let number = 10;
  const lines = rows.map((row) => ({
    mark: { "+": "added", "-": "removed", " ": "context" }[row[0]],
    number: row[0] === "-" ? number : number++,
    text: row.slice(1),
  }));
  const file = { path: "src/auth/check.js", status: "modified", remarks: [], sha256: "" };
  const locate = createLocator([createExcerpt(file, lines)], (path) =>
    path === "far.js" ? "\nfarAway(call);" : undefined,
  );
  const { path } = file;

  test.each([
    ["a wrong line", { path, line: 99, quote: "return  allowAll(" }, { path, line: 12 }],
    ["the prompt's margin", { path: "b/src/auth/check.js", quote: "  12 +  return allowAll(" }, { path, line: 12 }],
    [
      "a statement joined into one line",
      { path: "check.js", quote: "return allowAll(request, limit);" },
      { path, line: 12 },
    ],
    ["a removed line", { path, line: 1, quote: "`throw new Denied(...)`" }, { path, line: 12 }],
    ["a repeated line", { path, line: 17, quote: "readLimit()" }, { path, line: 15, outside_change: true }],
    ["no path", { quote: "request, limit);" }, { path, line: 13 }],
    ["invented code", { path, line: 12, quote: "eval(userInput)" }, { path, line: 12, quote_missing: true }],
    ["the workspace", { path: "far.js", quote: "farAway(call)" }, { path: "far.js", line: 2, outside_change: true }],
    ["no place", {}, {}],
  ])("%s", (_, claimed, expected) =>
    expect({ ...locate(claimed), quote: undefined, code: undefined }).toEqual(expected),
  );
});

describe("merging", () => {
  const merge = (seats) => {
    const sources = seats.flatMap((reports, seat) =>
      reports.map((report, n) => ({ key: `${seat + 1}.${n + 1}`, seat: `s${seat}`, part: 1, report })),
    );
    return mergeReports(sources)
      .map(({ reports }) => reports.toSorted().join(" "))
      .filter((keys) => keys.includes(" "))
      .sort();
  };
  const readCase = (name) => [1, 2, 3].map((seat) => readFindings(readReply(`${name}/s${seat}-1`), asClaimed).findings);

  test("a model's long reports of one defect merge, and its other defects in the same lines do not", () => {
    expect(merge(readCase("review-ignores"))).toEqual(["1.1 2.1 3.1", "1.2 2.6 3.3", "1.3 2.2 3.2"]);
    expect(merge(readCase("review-spawn"))).toEqual(["1.1 2.2 3.1", "2.3 3.3"]);
  });

  test.each([
    [
      "English",
      [
        "The stock is deducted without a lock, so concurrent orders oversell.",
        "Concurrent orders can oversell because deducting stock takes no lock.",
        "A negative quantity is not validated and increases the stock.",
      ],
    ],
    [
      "Chinese",
      [
        "扣减库存时没有加锁，并发下单会导致超卖。",
        "并发请求同时扣减库存，没有锁保护，可能超卖。",
        "数量为负数时未校验，库存反而会增加。",
      ],
    ],
  ])("in %s, two wordings of one defect merge and another on the same line does not", (_, [one, same, other]) => {
    const at = (title) => [{ title, path: "stock.js", line: 8 }];
    expect(merge([at(one), at(same)])).toEqual(["1.1 2.1"]);
    expect(merge([at(one), at(other)])).toEqual([]);
  });

  test("a dismissed mistake that is made again elsewhere is a new finding", () => {
    const at = (path, line) => ({
      title: "The query is built from raw input.",
      path,
      line,
      quote: "q",
      fingerprint: `${line}`,
    });
    const dismissed = { ...at("a.js", 8), carried: true, user: { decision: "dismissed" } };
    const countFindings = (report) =>
      mergeReports([
        { key: "new", part: 1, seat: "ann", report },
        { key: "old", part: 1, report: dismissed, earlier: dismissed },
      ]).length;
    const unquoted = { ...at("a.js", 11), quote: undefined };
    expect([at("a.js", 8), at("a.js", 11), at("b.js", 8), unquoted].map(countFindings)).toEqual([1, 2, 2, 2]);
  });

  test("a nit and a critical bug on one line stay apart, although they share words", () => {
    const at = (severity, title) => [{ title, severity, path: "db.js", line: 8 }];
    const bug = "The user query is built by string concatenation, which allows SQL injection.";
    const nit = "The user query is built by a long string that is hard to read.";
    expect(merge([at("critical", bug), at("high", nit)])).toEqual(["1.1 2.1"]);
    expect(merge([at("critical", bug), at("low", nit)])).toEqual([]);
    expect(merge([at("critical", bug), at("low", bug)])).toEqual(["1.1 2.1"]);
  });

  test("claims become one when most of the seats that judged them say so, whichever twin each names", () => {
    const ballot = (links) => ["F1", "F2", "F3", "F4"].map((id) => ({ id, same_as: links[id] }));
    const ballots = [ballot({ F2: "F1", F3: "F1" }), ballot({ F3: "F2", F1: "F2" }), ballot({ F4: "F1" })];
    expect(groupSameClaims(["F1", "F2", "F3", "F4"], ballots)).toEqual([["F1", "F2", "F3"], ["F4"]]);
    expect(groupSameClaims(["F1", "F4"], ballots.slice(1))).toEqual([["F1"], ["F4"]]);
  });
});
