import { createHash } from "node:crypto";
import { truncateSync } from "node:fs";
import { Readable } from "node:stream";
import fc from "fast-check";
import { expect, test } from "vitest";
import { LineWindow } from "../../../src/material/read/line-window.js";
import { KEY, project } from "../project.js";

const numbers = (count) => Array.from({ length: count }, (_, index) => `line ${index + 1}\n`).join("");

test.each([
  ["a.log:3-4", "line 3\nline 4\n", 3, "3-4"],
  ["a.log:1-1", "line 1\n", 1, "1-1"],
  ["a.log:9-99", "line 9\nline 10\n", 9, "9-10"],
  ["a.log:-2", "line 9\nline 10\n", 9, "9-10"],
  ["-:-1", "line 10\n", 10, "10-10"],
  ["wide.log:-1", "line 10\r\n", 10, "10-10"],
])("%s", async (entry, text, first_line, span) => {
  const wide = Buffer.from(`\ufeff${numbers(10).replaceAll("\n", "\r\n")}`, "utf16le");
  const { gather } = project({ "a.log": numbers(10), "wide.log": wide });
  const { attachments, notes } = await gather({ files: [entry], stdin: Buffer.from(numbers(10)) });
  expect(attachments).toMatchObject([{ text, first_line }]);
  expect(notes).toMatchObject([{ note: `was cut to lines ${span} of its 10 lines` }]);
});

test("a range that covers the file is the file, and a name that exists is no range", async () => {
  const { attachments, notes } = await project({ a: "1\n2", "a:1-1": "own" }).gather({ files: ["a:-9", "a:1-1"] });
  expect(attachments.map(({ path, text, first_line }) => [path, text, first_line])).toEqual([
    ["a", "1\n2", undefined],
    ["a:1-1", "own", undefined],
  ]);
  expect(notes).toEqual([]);
});

test.each([
  ["a.log:11-12", "is past the end, since there are 10 lines"],
  ["a.log:5-4", "names no lines"],
  ["a.log:0-4", "names no lines"],
  ["a.log:-0", "names no lines"],
  ["*.log:1-2", "is not one file"],
  [".:1-2", "is not one file"],
  ["b.log:1-2", "does not exist (did you mean a.log?)"],
  ["view.md:1-1", "is a copy of the baseline"],
  ["one-line:-1", "name fewer lines"],
  ["huge:-1", "has more than 2,000,000,000 bytes"],
])("%s is refused", async (entry, problem) => {
  const view = "my view\nat length\n";
  const { gather, at } = project({ "a.log": numbers(10), "view.md": view, "one-line": "", huge: "" });
  truncateSync(at("one-line"), 50_000_000);
  truncateSync(at("huge"), 2_000_000_001);
  const baselineSha256 = createHash("sha256").update(view).digest("hex");
  await expect(gather({ files: [entry], baselineSha256 })).rejects.toThrow(problem);
});

test("a cut through a key shows none of it, and only what the excerpt held is reported", async () => {
  const armour = (edge) => `-----${edge} PRIVATE KEY-----\n`;
  const pem = armour("BEGIN") + `${"Qk9x7Zp2".repeat(8)}\n`.repeat(12) + armour("END");
  const { gather } = project({ "a.log": `${KEY}\n${numbers(300_000)}${pem}${numbers(5)}` });
  const { attachments, masked } = await gather({ files: ["a.log:300005-300006"] });
  expect(attachments[0].text).toBe("[masked:private-key]\n[masked:private-key]\n");
  expect(masked).toEqual([{ where: "a.log", kind: "private-key", count: 1 }]);
});

test("the end of piped input far beyond every limit keeps its numbers", async () => {
  const block = Buffer.from(numbers(10_000));
  const stdin = Readable.from([...Array(300).fill(block), Buffer.from("\x1b[31m崩溃\x1b[0m")]);
  const { attachments, notes } = await project().gather({ files: ["-:-2"], stdin });
  expect(attachments).toMatchObject([{ text: "line 10000\n崩溃", first_line: 3_000_000 }]);
  expect(notes[1].note).toContain("colour codes");
});

test("a window holds the wanted lines whatever their lengths and however they arrive, and little else", () => {
  const count = fc.integer({ min: 1, max: 12 });
  const lengths = fc.array(fc.constantFrom(0, 1, 65_535, 65_536, 400_000), { minLength: 12, maxLength: 40 });
  const property = fc.property(lengths, count, count, fc.boolean(), fc.integer({ min: 999, max: 99_999 }), check);
  function check(sizes, from, span, isTail, step) {
    const lines = sizes.map((size, index) => String(index % 10).repeat(size));
    const text = `${lines.join("\n")}\n`;
    const window = new LineWindow(isTail ? { last: span } : { from, to: from + span }, 6_000_000);
    for (let at = 0; at < text.length; at += step) window.add(text.slice(at, at + step));
    const held = window.finish();
    const cut = held.text.split("\n").slice(held.from - held.startLine, held.to - held.startLine + 1);
    const wanted = isTail ? lines.slice(-span) : lines.slice(from - 1, from + span);
    expect(cut.join("\n") === wanted.join("\n")).toBe(true);
    expect(held.text.length - wanted.join("\n").length).toBeLessThan(2_300_000);
  }
  fc.assert(property, { seed: 1, numRuns: 60 });
});
