import fc from "fast-check";
import stringWidth from "string-width";
import { expect, test } from "vitest";
import { createTerminalStyle, wrapProse } from "../../src/cli/terminal.js";
import { wrap } from "../../src/cli/wrap.js";

test("rows fit, lose nothing, and never split a character", () => {
  const characters = ["a", "word", " ", "字", "。", "한", "e\u0301", "👩‍👩‍👧", "👍🏽", "🇳🇿", "❤️"];
  const segment = (text) => [...new Intl.Segmenter().segment(text.replaceAll(" ", ""))].map((part) => part.segment);
  const texts = fc
    .array(fc.constantFrom(...characters), { maxLength: 120, size: "max" })
    .map((parts) => parts.join(""));
  const property = fc.property(texts, fc.integer({ min: 4, max: 40 }), (text, columns) => {
    const rows = wrap(text, columns);
    for (const row of rows) expect(stringWidth(row)).toBeLessThanOrEqual(columns);
    expect(rows.flatMap(segment)).toEqual(segment(text));
  });
  fc.assert(property, { seed: 1 });
});

test("a line of 400,000 Chinese characters fills every row", () => {
  const rows = wrap("先用数据库再迁移".repeat(50_000), 80);
  expect(rows).toHaveLength(10_000);
  expect(new Set(rows.map((row) => row.length))).toEqual(new Set([40]));
});

test("a model's prose keeps its quotation mark when wrapped, and its code is left whole", () => {
  const long = "word ".repeat(10).trim();
  const { quote } = createTerminalStyle({ isTTY: false, columns: 30 });
  expect(quote(`> - ${long}\n> \`\`\`\n> ${long}\n> \`\`\``).split("\n")).toEqual([
    "> - word word word word word",
    ">   word word word word word",
    "> ```",
    `> ${long}`,
    "> ```",
  ]);
});

test.each([
  ["  ! login: a key is set and overrides the login", ["  ! login: a key is set and", "    overrides the login"]],
  ["Replace it: superbrain init --force --json --help", ["Replace it:", "superbrain init --force --json --help"]],
  [`No ${"/folder".repeat(6)} is here.`, ["No", "/folder".repeat(6), "is here."]],
  ["Short: superbrain init\n\nNext", ["Short: superbrain init", "", "Next"]],
])("a message is broken at spaces, but its commands and paths stay whole: %j", (text, rows) => {
  expect(wrapProse(text, { columns: 30 }).split("\n")).toEqual(rows);
});
