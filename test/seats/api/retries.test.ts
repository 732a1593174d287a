import { describe, expect, test } from "vitest";
import { createApiBackend } from "../../../src/seats/api/backend.js";
import { calling, inTurn, PROTOCOLS, rig } from "../../agent/rig.js";
import { eventsOf } from "../../support/conformance.js";

const now = { "retry-after": "0" };

describe.each(PROTOCOLS)("a seat on the %s protocol", (api) => {
  async function ask(respond, signal?: AbortSignal) {
    const { box, service, seat } = await rig(respond, api);
    const backend = createApiBackend(seat(), { host: box.host, maxOutputBytes: 10_000 });
    const events = await eventsOf(backend.open(), "Question", signal);
    const notices = events.filter(({ type }) => type === "notice").map(({ message }) => message);
    return { ending: events.at(-1), notices, requests: service.requests };
  }

  test("outlasts a reset, a rate limit and server errors, and waits as told", async () => {
    const limited = { status: 429, headers: { "retry-after": "0.2" } };
    const { ending, notices, requests } = await ask(
      inTurn({ reset: true }, limited, ...[500, 529, 408].map((status) => ({ status, headers: now }))),
    );
    expect(ending).toMatchObject({ type: "completed", text: "Done.", usage: { input_tokens: 20 } });
    expect(notices).toHaveLength(5);
    expect(notices[1]).toMatch(/^Retry 2 of 5 in .*429/);
    expect(requests[2].arrivedAt - requests[1].arrivedAt).toBeGreaterThan(195);
  });

  test("gives up after five retries, with the service's reason", async () => {
    const { ending, requests } = await ask(() => ({ status: 429, message: "Slow down", headers: now }));
    expect(ending.error).toMatchObject({ code: "rate_limited", message: expect.stringContaining("Slow down") });
    expect(requests).toHaveLength(6);
  });

  test.each([
    ["text", { text: "Half", end: "drop" }],
    ["reasoning", { reasoning: "Hmm.", end: "drop" }],
    ["a tool call", { ...calling(["Read", { file_path: "a" }]), end: "drop" }],
    ["a rejected key", { status: 401 }],
    ["a bad request", { status: 400 }],
    ["OpenAI's spent quota", { status: 429, body: { error: { message: "No.", code: "insufficient_quota" } } }],
    ["Moonshot's spent quota", { status: 429, message: "Your account is suspended due to insufficient balance" }],
    ["a day's limit", { status: 429, message: "Rate limit exceeded: free-models-per-day" }],
    ["a wait of an hour", { status: 429, headers: { "retry-after": "3600" } }],
  ])("does not ask again after %s", async (_, reply) => {
    const { ending, requests } = await ask(inTurn(reply));
    expect([ending.type, requests.length]).toEqual(["failed", 1]);
  });

  test("stops waiting when its time is up", async () => {
    const timeUp = new AbortController();
    const { ending, requests } = await ask(() => {
      setTimeout(() => timeUp.abort(), 100);
      return { status: 429, headers: { "retry-after": "59" } };
    }, timeUp.signal);
    expect([ending.error.code, requests.length]).toEqual(["cancelled", 1]);
  });
});
