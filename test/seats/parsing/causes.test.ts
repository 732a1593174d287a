import { describe, expect, test } from "vitest";
import { createApiBackend } from "../../../src/seats/api/backend.js";
import { failureFrom } from "../../../src/seats/parsing/failure.js";
import { rig } from "../../agent/rig.js";
import { eventsOf } from "../../support/conformance.js";
import { REFUSALS } from "../../support/refusals.js";
import { sandbox } from "../../support/sandbox.js";
import { read } from "./read.js";

async function askApiSeat(reply) {
  const { box, service, seat } = await rig(() => reply);
  const events = await eventsOf(
    createApiBackend(seat(), { host: box.host, maxOutputBytes: 10_000 }).open(),
    "Question",
  );
  expect(service.requests).toHaveLength(1);
  return events.at(-1).error;
}

/** Claude Code takes every 403 for a failed login. */
function buildClaudeOutput(status, message) {
  const result = `${status === 403 ? "Failed to authenticate. " : ""}API Error: ${status} ${message}`;
  const error = status === 403 ? "authentication_failed" : "unknown";
  return [
    { type: "assistant", error, message: { model: "<synthetic>", content: [] } },
    { type: "result", subtype: "success", is_error: true, api_error_status: status, result },
  ]
    .map((event) => `${JSON.stringify(event)}\n`)
    .join("");
}

describe.each(Object.entries(REFUSALS))("%s", (_, [status, message, code, hint]) => {
  const expected = { code, message: expect.stringContaining(message), hint: expect.stringMatching(hint) };

  test("is explained for an API seat", async () => {
    expect(await askApiSeat({ status, body: { error: { message } } })).toEqual(expected);
  });

  test("is explained for a CLI", async () => {
    const ending = await read("claude-json", [Buffer.from(buildClaudeOutput(status, message))], {
      code: 1,
      stderr: "",
    });
    expect(ending.error).toEqual(expected);
  });
});

test.each([
  [
    {
      error: {
        message: "Provider returned error",
        code: 400,
        metadata: { provider_name: "Google", raw: '{"error":{"message":"User location is not supported"}}' },
      },
    },
    "HTTP 400: Provider returned error: Google: User location is not supported",
  ],
  [
    { error: { message: "Refused", metadata: { reasons: ["hate"], flagged_input: "Private words" } } },
    "HTTP 400: Refused: hate",
  ],
  [[{ error: { code: 400, message: "In a list" } }], "HTTP 400: In a list"],
  [{ error: "Bad Request", message: "The real reason" }, "HTTP 400: The real reason"],
  [{ error: { message: "No.", code: "model_not_found" } }, "HTTP 400: No. (model_not_found)"],
  [{ oddly: "shaped" }, 'HTTP 400: {"oddly":"shaped"}'],
])("the words of %j are shown", async (body, message) => {
  expect((await askApiSeat({ status: 400, body })).message).toBe(message);
});

test.each([
  ["Failed to authenticate. API Error: 403 OAuth token has been revoked", "not_logged_in", /Log in again/],
  ["API Error: 503 The model is overloaded and not available right now", "provider_error", /Try again later/],
  ["Rate limit reached for model gpt-5.5 in organization org-1", "rate_limited", /Wait/],
  ["This model's maximum context length is 8192 tokens", "prompt_too_large", /Send less/],
  ["Model metadata for `x` not found. The stream disconnected", "network", /connection/],
])("%j is not taken for a lasting refusal", (reason, code, hint) => {
  expect(failureFrom(reason, "exit_failure").error).toMatchObject({ code, hint: expect.stringMatching(hint) });
});

test.each([
  ["Error: EDQUOT: disk quota exceeded, write", "exit_failure"],
  ["Error: EACCES: permission denied, open '/etc/certificates/x'", "exit_failure"],
  ["TypeError: Cannot read properties of undefined (reading 'authenticate')", "exit_failure"],
  ["Error: the file has 500 lines", "exit_failure"],
  ["407 Proxy Authentication Required", "network"],
])("%j is not blamed on the vendor or the login", (message, code) => {
  expect(failureFrom(message, "exit_failure").error).toMatchObject({ code, message });
});

test("a CLI's login command is not offered for a subscription that was switched off", async () => {
  const box = sandbox();
  const text =
    "Your organization has disabled Claude subscription access for Claude Code · Use an API key instead, or ask your admin to enable access";
  box.config([{ ...box.seat("off", { text }), login_hint: "off login" }, box.seat("on", {})]);
  const { json } = await box.json(["consult", "Why?", "--rounds", "1"]);
  expect(json.seats[0].rounds[0].error.hint).toContain("will not help");
});
