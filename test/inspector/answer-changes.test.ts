import fc from "fast-check";
import { expect, test } from "vitest";
import { diffBlocks, diffPieces } from "../../src/inspector/data/answer-changes.js";

const paragraph = fc.array(fc.constantFrom("lock", "row", "retry", "库存", "key"), { minLength: 1, maxLength: 5 });
const texts = fc.array(
  paragraph.map((words) => words.join(" ")),
  { minLength: 1, maxLength: 6 },
);

test("the changes hold every paragraph of both answers, in order", () => {
  const property = fc.property(texts, texts, texts, (shared, before, after) => {
    const [first, second] = [
      [...shared, ...before],
      [...after, ...shared],
    ];
    const changes = diffBlocks(first, second);
    fc.pre(changes !== undefined);
    const side = (field, other) =>
      changes.flatMap((change) => (change.type === other ? [] : (change[field] ?? change.blocks)));
    expect([side("before", "added"), side("after", "removed")]).toEqual([first, second]);
  });
  fc.assert(property, { seed: 1, numRuns: 50 });
});

test("word changes rebuild each new piece, and lose no old word", () => {
  const property = fc.property(texts, texts, (before, after) => {
    const pieces = diffPieces(before, after);
    const side = (other) =>
      pieces.map((piece) => piece.flatMap(({ type, text }) => (type === other ? [] : text)).join(""));
    expect([side("added").join(""), side("removed")]).toEqual([before.join(""), after]);
  });
  fc.assert(property, { seed: 1, numRuns: 50 });
});

test("an answer that was written anew has no changes", () => {
  expect(diffBlocks(["Lock the row first."], ["Send a key with every charge."])).toBeUndefined();
});
