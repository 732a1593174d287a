import { expect, test } from "vitest";
import { ANY_PEER_LABEL, chooseLabelWord, replaceLabels } from "../../src/base/peer-labels.js";

test.each([
  ["Which store? See peerDependencies.", "Peer"],
  ["Does Peer A offer first?", "Panelist"],
  ["How do two peers connect?", "Panelist"],
  ["peerB.send(peer_a)", "Panelist"],
  ["当Peer A断开时", "Panelist"],
  ["Peer A, Panelist A, Respondent A and Respondent2 A", "Respondent3"],
])("the request %j gets the word %s", (request, word) => {
  expect(chooseLabelWord(request)).toBe(word);
  expect(`${word} A`).toMatch(new RegExp(`^${ANY_PEER_LABEL}$`));
});

test("labels can swap places, and other words stay", () => {
  const swap = new Map([
    ["Peer A", "Peer B"],
    ["Peer B", "Peer A"],
  ]);
  expect(replaceLabels("Peer A beats Peer B at Peer Auth, Peer C", swap)).toBe(
    "Peer B beats Peer A at Peer Auth, Peer C",
  );
});
