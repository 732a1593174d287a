import { expect, test } from "vitest";
import { consult, DEFAULT_SEATS, forEachSeat, outcomes } from "./consult.js";
import { sandbox } from "./harness.js";
import { senderOf } from "./sandbox.js";

/** One round, in which each seat's requests are answered by `reply(earlier, millisecondsSinceItsFirst, seat)`. */
async function askOnce(reply, seats: readonly string[] = DEFAULT_SEATS) {
  const box = await sandbox((request) => {
    const own = box.requestsFrom(senderOf(request));
    return reply(own.length - 1, request.arrivedAt - own[0].arrivedAt, senderOf(request));
  });
  const results = outcomes(await consult(box, seats, "--rounds", "1"));
  const arrivals = Object.fromEntries(seats.map((seat) => [seat, box.requestsFrom(seat).map((one) => one.arrivedAt)]));
  return { results, arrivals };
}

test("every seat outlasts a reset connection and a 429, and waits as told", async () => {
  const replies = [{ reset: true }, { status: 429, headers: { "retry-after": "2" } }];
  const { results, arrivals } = await askOnce((earlier) => replies[earlier] ?? "OK");

  expect(results).toEqual(forEachSeat(DEFAULT_SEATS, ["OK"]));
  for (const [, limited, answered] of Object.values(arrivals)) expect(answered - limited).toBeGreaterThan(1900);
});

test.each([500, 529])("every seat outlasts five seconds of %i", async (status) => {
  const { results } = await askOnce((_, elapsedMs) => (elapsedMs < 5000 ? { status } : "OK"));

  expect(results).toEqual(forEachSeat(DEFAULT_SEATS, ["OK"]));
});

test("spent quota, as each vendor reports it, is not retried", async () => {
  const error = { type: "insufficient_quota", code: "insufficient_quota", message: "You exceeded your current quota." };
  const { results, arrivals } = await askOnce((_, __, seat) =>
    seat === "claude" ? { status: 400, message: "Your credit balance is too low" } : { status: 429, body: { error } },
  );

  expect(results).toMatchObject(forEachSeat(DEFAULT_SEATS, [{ code: "rate_limited" }]));
  expect(Object.values(arrivals).map((times) => times.length)).toEqual([1, 1, 1]);
});

test.each([
  { fault: "a broken stream", reply: { text: "Half an ans", end: "drop" }, code: "network" },
  { fault: "a wait of an hour", reply: { status: 429, headers: { "retry-after": "3600" } }, code: "rate_limited" },
])("kimi does not ask again after $fault", async ({ reply, code }) => {
  const { results, arrivals } = await askOnce(
    (earlier, _, seat) => (seat === "kimi" && earlier === 0 ? reply : { text: "OK", delayMs: 1500 }),
    ["kimi", "codex"],
  );

  expect(results.kimi).toMatchObject([{ code }]);
  expect(arrivals.kimi).toHaveLength(1);
});
