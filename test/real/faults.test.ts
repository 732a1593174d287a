import { expect, test } from "vitest";
import { consult, DEFAULT_SEATS, forEachSeat, outcomes, QUESTION } from "./consult.js";
import { sandbox } from "./harness.js";

test.each([
  { fault: "an empty answer", reply: {}, code: "empty_answer" },
  { fault: "a rate limit", reply: { status: 429, headers: { "retry-after": "1" } }, code: "rate_limited" },
  { fault: "a dropped stream", reply: { text: "Half an ans", end: "drop" as const }, code: "network" },
])("$fault is $code on claude, codex and kimi", async ({ reply, code }) => {
  const box = await sandbox(() => reply);

  const audit = await consult(box, DEFAULT_SEATS);

  expect(outcomes(audit)).toMatchObject(forEachSeat(DEFAULT_SEATS, [{ code }]));
  expect(audit.status).toBe("failed");
});

test("an answer that Claude continues after a token cut is kept whole", async () => {
  const box = await sandbox(({ messages }) =>
    messages.some(({ role }) => role === "assistant") ? "second half." : { text: "First half, ", end: "max_tokens" },
  );

  const audit = await consult(box, ["claude", { extends: "claude", id: "again" }], "--rounds", "1");

  expect(outcomes(audit).claude).toEqual([expect.stringMatching(/^First half,\s*second half\.$/)]);
});

test("when SuperBrain is killed, every CLI lets go of its model call", async () => {
  const box = await sandbox((request) => request.clientGone.then(() => "Too late."));
  const run = box.superbrain(["consult", QUESTION, ...DEFAULT_SEATS.flatMap((seat) => ["--seat", seat])]);
  await expect.poll(() => box.service.requests).toHaveLength(3);

  run.kill("SIGKILL");

  await expect.poll(() => box.service.requests.map(({ abandoned }) => abandoned)).toEqual([true, true, true]);
});
