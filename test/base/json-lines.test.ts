import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { parseJson } from "../../src/base/json.js";
import { createLineSplitter, formatJsonLine, readJsonLines } from "../../src/base/json-lines.js";
import { sandbox } from "../support/sandbox.js";

test("what is written is read back, wherever the chunks are cut", () => {
  const values = fc.array(fc.oneof(fc.string({ unit: "binary" }), fc.constant(null), fc.constant({ a: "字\u2028\n" })));
  const property = fc.property(values, fc.integer({ min: 1, max: 9 }), (written, size) => {
    const bytes = Buffer.from(written.map(formatJsonLine).join(""));
    const read = [];
    const lines = createLineSplitter(({ text }) => read.push(parseJson(text)));
    for (let start = 0; start < bytes.length; start += size) lines.write(bytes.subarray(start, start + size));
    lines.end();
    expect(read).toEqual(written);
  });
  fc.assert(property, { seed: 1 });
});

test("a line over the limit is reported without its text, and the next one is read", () => {
  const read = [];
  const lines = createLineSplitter(({ text, isTooLong }) => read.push([text, isTooLong]), 4);
  for (const chunk of ["123", "45\n12", "34\n"]) lines.write(Buffer.from(chunk));
  expect(read).toEqual([
    ["", true],
    ["1234", false],
  ]);
});

test.each([
  ["\ufeff1\r\n\r\nnull\n", 0, { values: [1, null], offset: 13, isCutShort: false }],
  ["1\n{oops\n2", 0, { values: [1, undefined, 2], offset: 9, isCutShort: false }],
  ['1\n"字"\n{"a":', 2, { values: ["字"], offset: 8, isCutShort: true }],
  ["1\n", 99, { values: [], offset: 99, isCutShort: false }],
])("the file %j is read from byte %i", (text, offset, expected) => {
  const box = sandbox();
  box.write("lines.jsonl", text);
  expect(readJsonLines(join(box.project, "lines.jsonl"), offset)).toEqual(expected);
});
