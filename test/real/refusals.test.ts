import { expect, test } from "vitest";
import { REFUSALS } from "../support/refusals.js";
import { consult, DEFAULT_SEATS, forEachSeat, outcomes } from "./consult.js";
import { sandbox } from "./harness.js";

// Each CLI rewords what its vendor said, and some add a cause of their own.
test.each([
  "OpenAI's unknown model",
  "OpenAI's policy",
  "Anthropic's region",
  "a subscription switched off",
  "Kimi's spent plan",
  "an unexplained 403",
  "an unknown error",
])("%s gets the right cause from claude, codex and kimi", async (name) => {
  const [status, message, code, hint] = REFUSALS[name];
  const box = await sandbox(() => ({ status, message }));

  const audit = await consult(box, DEFAULT_SEATS);

  expect(outcomes(audit)).toMatchObject(forEachSeat(DEFAULT_SEATS, [{ code, hint: expect.stringMatching(hint) }]));
});
