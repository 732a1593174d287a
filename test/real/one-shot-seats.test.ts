import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { consult, forEachSeat, ONE_SHOT_SEATS, outcomes } from "./consult.js";
import { sandbox } from "./harness.js";
import { senderOf } from "./sandbox.js";

test("copilot, pi and droid hold both rounds, with the model and effort that are named", async () => {
  const answer = "Use **SQLite**: 一个文件.\n\n- See `a_b.ts` and @someone";
  const box = await sandbox(() => answer);
  const seats = [
    { extends: "copilot", model: "gpt-5.5", effort: "high" },
    { extends: "pi", model: "mock/pi-users-model", effort: "high" },
    { extends: "droid", model: "custom:mock", effort: "high" },
  ];

  const audit = await consult(box, seats);

  expect(outcomes(audit)).toEqual(forEachSeat(ONE_SHOT_SEATS, [answer, answer]));
  expect(ONE_SHOT_SEATS.map((seat) => box.requestsFrom(seat).map(({ body }) => body))).toMatchObject([
    Array(2).fill({ model: "gpt-5.5", reasoning_effort: "high" }),
    Array(2).fill({ model: "pi-users-model", reasoning_effort: "high" }),
    Array(2).fill({ model: "droid-users-model" }),
  ]);
});

test("with no login, each of them says how to get one", async () => {
  const box = await sandbox();
  for (const name of Object.keys(box.env)) if (/^COPILOT_|_API_KEY$/.test(name)) delete box.env[name];
  for (const folder of [".pi", ".factory"]) rmSync(join(box.home, folder), { recursive: true });

  const audit = await consult(box, ONE_SHOT_SEATS);

  const told = (how: string) => [{ code: "not_logged_in", hint: expect.stringContaining(how) }];
  expect(outcomes(audit)).toMatchObject({ copilot: told("copilot login"), pi: told("pi auth"), droid: told("/login") });
});

test("a key that the provider rejects is not_logged_in on each of them", async () => {
  const box = await sandbox(() => ({ status: 401 }));

  const audit = await consult(box, ONE_SHOT_SEATS);

  expect(outcomes(audit)).toMatchObject(forEachSeat(ONE_SHOT_SEATS, [{ code: "not_logged_in" }]));
});

test("an answer that copilot or droid continues after a token cut is kept whole", async () => {
  const box = await sandbox();
  box.service.respond = (request) =>
    box.requestsFrom(senderOf(request)).length > 1 ? "then the rest." : { text: "First half, ", end: "max_tokens" };

  const audit = await consult(box, ["copilot", "droid"], "--rounds", "1");

  expect(outcomes(audit)).toEqual(forEachSeat(["copilot", "droid"], ["First half, then the rest."]));
});
