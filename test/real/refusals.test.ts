import { expect, test } from "vitest";
import { namedEvent } from "../support/model-service/protocol.js";
import { REFUSALS } from "../support/refusals.js";
import { consult, DEFAULT_SEATS, forEachSeat, outcomes } from "./consult.js";
import { sandbox } from "./harness.js";

// Each CLI rewords what its vendor said, and some add a cause of their own.
test.each(["OpenAI's unknown model", "Anthropic's region", "Kimi's spent plan", "an unexplained 403"])(
  "%s gets the right cause from claude, codex and kimi",
  async (name) => {
    const [status, message, code, hint] = REFUSALS[name];
    const box = await sandbox(() => ({ status, message }));

    const audit = await consult(box, DEFAULT_SEATS);

    expect(outcomes(audit)).toMatchObject(forEachSeat(DEFAULT_SEATS, [{ code, hint: expect.stringMatching(hint) }]));
  },
);

test("an answer that Claude's own classifier stops is a policy refusal", async () => {
  const message = { id: "m", type: "message", role: "assistant", model: "claude-opus-4-7", content: [] };
  const usage = { input_tokens: 20, output_tokens: 0 };
  const body = [
    namedEvent("message_start", { message: { ...message, usage } }),
    namedEvent("message_delta", { delta: { stop_reason: "refusal" }, usage }),
    namedEvent("message_stop"),
  ].join("");
  const box = await sandbox(() => ({ status: 200, headers: { "content-type": "text/event-stream" }, body }));

  const audit = await consult(box, ["claude", { extends: "anthropic", model: "claude-opus-4-7" }]);

  const error = { code: "provider_error", hint: expect.stringContaining("content policy") };
  expect(outcomes(audit)).toMatchObject(forEachSeat(["claude", "anthropic"], [error]));
});
