import { expect, test } from "vitest";
import { sandbox } from "../support/sandbox.js";

test("the review and open demos go through the real merging and counting", async () => {
  const [review, open] = await Promise.all(["review", "open"].map((name) => sandbox().json(["demo", name])));
  expect(review.json).toMatchObject({ status: "complete", scripted: true });
  expect(review.json.findings.map(({ status, line, found_by }) => `${status} ${line} ${found_by}`)).toEqual([
    "confirmed 3 alder,birch",
    "confirmed 5 alder",
    "disputed 4 birch",
    "minor 9 cedar",
  ]);
  expect(open.json.points.map(({ status }) => status)).toEqual(["agreed", "agreed", "contested", "open", "rejected"]);
});
