import { expect, test } from "vitest";
import { readConfig } from "../../src/config/config.js";
import { chooseSeats } from "../../src/config/tables.js";
import { sandbox } from "../support/sandbox.js";

test("a repeated seat does not take the id of another, so every answer is kept", async () => {
  const box = sandbox();
  box.table({ a: { text: "From the first." }, "a-2": { text: "From the other." } });
  const { json } = await box.json([
    "consult",
    "Which?",
    "--rounds",
    "1",
    "--seat",
    "a",
    "--seat",
    "a",
    "--seat",
    "a-2",
  ]);
  expect(json.seats.map(({ id, rounds }) => [id, rounds[0].text])).toEqual([
    ["a", "From the first."],
    ["a-3", "From the first."],
    ["a-2", "From the other."],
  ]);
});

test.each([
  ["claude claude claude", "claude claude-2 claude-3"],
  ["claude:2 claude claude claude:2", "claude-2 claude claude-3 claude-2-2"],
  ["claude:opus claude:Opus", "claude-opus claude-Opus-2"],
])("the seats %s get the ids %s", (specs, ids) => {
  const seats = chooseSeats(readConfig(undefined, sandbox().host), { seats: specs.split(" ") }).seats;
  expect(seats.map(({ id }) => id).join(" ")).toBe(ids);
});
