import { expect, test } from "vitest";
import { findPosted } from "../../src/review/github/earlier-posts.js";
import { createFindingMark, formatMark, readMarks } from "../../src/review/github/marks.js";
import { createFinding } from "./formats/record.js";
import { SUM } from "./repository.js";

const REWORDED = {
  title: "The total starts as an item, since reduce lacks an initial value.",
  line: 9,
  fingerprint: "b",
};
const OTHER = { title: "Discounts are ignored.", why: "A coupon changes nothing." };

test.each([
  ["the same finding", {}, [{}], [true]],
  ["other words on another line", {}, [REWORDED], [true]],
  ["unlike words on the same line", {}, [OTHER], [true]],
  ["a second defect on that line", {}, [OTHER, { fingerprint: "print0-2" }], [false, true]],
  ["another defect elsewhere", {}, [{ ...OTHER, line: 9, fingerprint: "b" }], [false]],
  ["the same mistake in another file", {}, [{ path: "src/refund.js", fingerprint: "b" }], [false]],
  ["a doubt that is now confirmed", { status: "disputed" }, [{}], [false]],
  ["a confirmed finding that is now in doubt", {}, [{ status: "disputed" }], [true]],
])("whether it has been posted: %s", (_, earlier, today, expected) => {
  const marks = readMarks(`Text\r\n${formatMark(createFindingMark(createFinding({ ...SUM, ...earlier })))}\r\n`);
  const findings = today.map((fields) => createFinding({ ...SUM, ...fields }));
  const posted = findPosted(findings, marks);
  expect(findings.map((finding) => posted.includes(finding))).toEqual(expected);
});

test("a mark of version 1 is read, unless it is damaged or quoted", () => {
  const mark = "<!-- superbrain:v1 eyJ0eXBlIjoicmV2aWV3IiwiaGVhZCI6ImEiLCJzdGF0dXMiOiJjb21wbGV0ZSJ9 -->";
  expect(readMarks(`${mark}\n> ${mark}\n<!-- superbrain:v1 AAAA -->`)).toEqual([
    { type: "review", head: "a", status: "complete" },
  ]);
});
