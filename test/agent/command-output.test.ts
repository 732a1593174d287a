import { generateKeyPairSync } from "node:crypto";
import { expect, test } from "vitest";
import { CommandOutputMasker } from "../../src/agent/command-output.js";
import { listSteps } from "../../src/inspector/data/steps.js";
import { createMasker } from "../../src/privacy/secrets.js";
import { AgentServerTurn } from "../../src/seats/vendors/codex/agent-server-turn.js";

/** Passes each piece on at once, as if a pause followed it. */
function stream(pieces: [string, string][]) {
  const events = [];
  const masker = new CommandOutputMasker(createMasker({}), (event) => events.push(event));
  for (const [call_id, output] of pieces) {
    masker.accept({ type: "command_output", call_id, output });
    masker.flush();
  }
  return events;
}
const joined = (events) => events.map(({ output }) => output).join("");

test("two commands' pieces stay apart, and the inspector joins each one's", () => {
  const events = stream([
    ["a", "one "],
    ["b", "other\n"],
    ["a", "line\nsecond\nunfinished"],
    ["b", "again\n"],
  ]);
  expect(listSteps(events).map(({ outputSoFar }) => outputSoFar)).toEqual(["…\nagain\n", "… line\nsecond\n"]);
});

test("a private key that arrives in small pieces is masked whole", () => {
  const key = generateKeyPairSync("ed25519").privateKey.export({ type: "pkcs8", format: "pem" });
  const text = joined(stream(`before\n${key}after\n`.match(/[\s\S]{1,7}/g).map((piece) => ["a", piece])));
  expect(text).toMatch(/^…\n.*after\n$/s);
  expect(text).not.toContain(key.split("\n")[1].slice(-20));
});

test("a secret is left out although its name was missed", () => {
  const pieces = ["\n", "  Tr0ub4", "dor-x9Qz is set\n", "next\n"];
  expect(joined(stream(pieces.map((piece) => ["a", piece])))).toBe("\n  … is set\nnext\n");
});

test("a flood is streamed only up to the limit, in whole lines", () => {
  const line = `${"word ".repeat(199)}last\n`;
  const text = joined(stream(Array(30).fill(["a", `${line.repeat(10)}x`])));
  expect(text.length).toBeGreaterThan(198_000);
  expect(text.length).toBeLessThanOrEqual(200_000);
  expect(text).toMatch(/last\n$/);
});

test("a turn on the app-server fails once it has written too much, and keeps its text", async () => {
  const events = [];
  const turn = new AgentServerTurn("t", { workspace: "/", maxOutputBytes: 1000, emit: (event) => events.push(event) });
  for (const text of ["So far.", "x".repeat(1000)])
    turn.accept("item/completed", { threadId: "t", item: { id: "m", type: "agentMessage", text } });
  turn.accept("turn/completed", { threadId: "t", turn: { status: "completed" } });
  expect(turn.finish(await turn.ended)).toMatchObject({ error: { code: "output_limit" }, partial_text: "So far." });
  expect(events.map(({ type }) => type)).toEqual(["started", "text"]);
});
