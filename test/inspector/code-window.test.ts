import { expect, test } from "vitest";
import { cutCodeWindow } from "../../src/inspector/data/code-window.js";

const excerpt = (text, ...hunks) => ({ kind: "diff", path: "a.js", text, diff: { hunks } });
const PARTS = [
  excerpt("open();\ncheck();\nsave();\nclose();", { start: 1, marks: " -+" }, { start: 9, marks: " " }),
  excerpt("later();", { start: 80, marks: "+" }),
];
const show = (place, reach = 1) =>
  cutCodeWindow(PARTS, { path: "a.js", ...place }, reach)?.lines.map(
    ({ text, isCited, followsGap }) => `${followsGap ? "…" : ""}${isCited ? ">" : ""}${text}`,
  );

test.each([
  ["a kept line, with a gap after it", { line: 2 }, ["check();", ">save();", "…close();"]],
  ["a removed line, known by its quotation", { line: 2, quote: "-check( );" }, ["open();", ">check();", "save();"]],
  ["a line in the file's second part", { line: 80 }, [">later();"]],
  ["a line that was not sent", { line: 40 }, undefined],
  ["another file", { path: "b.js", line: 1 }, undefined],
  ["no line", {}, undefined],
])("%s", (_, place, expected) => {
  expect(show(place)).toEqual(expected);
});
