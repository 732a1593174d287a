import fc from "fast-check";
import { expect, test } from "vitest";
import { listDiffLines } from "../../src/material/change/excerpt.js";
import { compareTexts } from "../../src/material/change/lines.js";
import { splitIntoParts } from "../../src/material/change/parts.js";
import { renderAttachments } from "../../src/table/request-text.js";
import { numberedLines } from "./project.js";

const file = (path, after, before = "") => ({
  path,
  status: before ? ("modified" as const) : ("added" as const),
  lines: compareTexts(before, after),
  lineCount: after.split("\n").length - 1,
  remarks: [],
  sha256: "",
});
const listPaths = (files, partChars) => splitIntoParts({ files }, { partChars, maxParts: 8 }).map(({ paths }) => paths);

test("tests go beside their code", () => {
  const names = [
    "src/pay.ts",
    "src/user.py",
    "src/Cart.java",
    "test/CartTest.java",
    "test/pay.test.ts",
    "test/test_user.py",
  ];
  const files = names.map((name) => file(name, numberedLines(50)));
  expect(listPaths(files, 2000)).toEqual([
    ["src/Cart.java", "test/CartTest.java"],
    ["src/pay.ts", "test/pay.test.ts"],
    ["src/user.py", "test/test_user.py"],
  ]);
});

test("folders stay whole where that costs no part", () => {
  const files = ["a/1", "b/1", "b/2", "b/3"].map((name) => file(name, numberedLines(50)));
  expect(listPaths(files, 2700)).toEqual([["a/1"], ["b/1", "b/2", "b/3"]]);
  expect(listPaths(files, 120_000)).toHaveLength(1);
});

test("a huge file is cut between its hunks", () => {
  const before = numberedLines(2000);
  const files = [file("big", before.replace(/line (\d*50)\n/g, "edit $1\n"), before)];
  const parts = splitIntoParts({ files }, { partChars: 1200, maxParts: 8 });
  expect(parts.length).toBeGreaterThan(2);
  const hunks = parts.flatMap(({ attachments }) => attachments.flatMap(({ diff }) => diff?.hunks ?? []));
  expect(hunks.map(({ marks }) => marks)).toEqual(Array(20).fill("   -+   "));
});

test("every changed line is in exactly one part that fits, or each option that the refusal names works", () => {
  const text = fc.array(fc.string({ unit: fc.constantFrom("a", " ", "}"), maxLength: 300, size: "medium" }), {
    maxLength: 30,
  });
  const path = fc
    .array(fc.constantFrom("a", "b", "test"), { minLength: 1, maxLength: 3 })
    .map((names) => names.join("/"));
  const entries = fc.uniqueArray(fc.tuple(path, text, text), { selector: ([name]) => name, minLength: 1 });
  const legendChars = 200;
  let refusals = 0;
  const property = fc.property(
    entries,
    fc.integer({ min: 100, max: 3000 }),
    fc.integer({ min: 1, max: 6 }),
    (list, partChars, maxParts) => {
      const join = (lines) => lines.map((line) => `${line}\n`).join("");
      const files = list.map(([name, kept, added]) =>
        file(name, join([...kept, ...added, ...kept]), join([...kept, ...kept])),
      );
      const listChanges = (name, lines) =>
        lines.filter(({ mark }) => mark !== "context").map((line) => JSON.stringify([name, line]));
      const check = (limits) => {
        const parts = splitIntoParts({ files }, limits);
        expect(parts.length).toBeLessThanOrEqual(limits.maxParts);
        for (const part of parts)
          expect(renderAttachments(part.attachments).length).toBeLessThan(limits.partChars + legendChars);
        const shown = parts.flatMap(({ attachments }) =>
          attachments.flatMap((one) => listChanges(one.path, listDiffLines(one))),
        );
        expect(shown.sort()).toEqual(files.flatMap((one) => listChanges(one.path, one.lines)).sort());
      };
      try {
        check({ partChars, maxParts });
      } catch (error) {
        if (error.code !== "bad_material") throw error;
        refusals++;
        check({ maxParts, partChars: Number(/--part-chars (\d+)/.exec(error.hint)[1]) });
        const more = /--max-parts (\d+)/.exec(error.hint);
        if (more) check({ partChars, maxParts: Number(more[1]) });
      }
    },
  );
  fc.assert(property, { seed: 14, numRuns: 150 });
  expect(refusals).toBeGreaterThan(20);
});
