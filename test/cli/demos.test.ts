import { expect, test } from "vitest";
import { renderDigest } from "../../src/report/digest.js";
import { readDocument } from "../docs/fences.js";
import { sandbox } from "../support/sandbox.js";

test("the review and open demos go through the real merging and counting, and print what the README shows", async () => {
  const [review, open] = await Promise.all(["review", "open"].map((name) => sandbox().json(["demo", name])));
  const excerpts = [...readDocument("README.md").matchAll(/^```text\n([\s\S]*?)\n```/gm)].map(([, text]) => text);
  for (const [index, { json }] of [review, open].entries()) {
    for (const block of excerpts[index].split("\n\n")) expect(renderDigest(json)).toContain(block);
  }
  expect(review.json).toMatchObject({ status: "complete", scripted: true });
  expect(review.json.findings.map(({ status, line, found_by }) => `${status} ${line} ${found_by}`)).toEqual([
    "confirmed 3 alder,birch",
    "confirmed 5 alder",
    "disputed 4 birch",
    "minor 9 cedar",
  ]);
  expect(open.json.points.map(({ status }) => status)).toEqual(["agreed", "agreed", "contested", "open", "rejected"]);
});
