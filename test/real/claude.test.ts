import { expect, test } from "vitest";
import { consult, outcomes } from "./consult.js";
import { sandbox } from "./harness.js";

test("a seat's effort outranks the variable in the user's settings, which holds for a seat without one", async () => {
  const box = await sandbox();
  box.write(".claude/settings.json", { env: { CLAUDE_CODE_EFFORT_LEVEL: "low" } });
  const seats = [
    { extends: "claude", effort: "high" },
    { extends: "claude", id: "plain" },
  ];
  const efforts = () => box.service.requests.splice(0).map(({ body }) => body.output_config.effort);

  await consult(box, seats, "--rounds", "1");
  expect(efforts().sort()).toEqual(["high", "low"]);

  await box.superbrain(["agent", "Why?", "--seat", "claude", "--config", box.write("agent.json", { seats })]);
  expect(efforts()).toEqual(["high"]);
});

test("under Claude Desktop, the seat uses the user's own login and provider", async () => {
  const box = await sandbox();
  const own = { ANTHROPIC_BASE_URL: box.env.ANTHROPIC_BASE_URL, ANTHROPIC_AUTH_TOKEN: "the-users" };
  box.write(".claude/settings.json", { env: own });
  Object.assign(box.env, {
    CLAUDE_CODE_PROVIDER_MANAGED_BY_HOST: "1",
    CLAUDE_CODE_HOST_AUTH_ENV_VAR: "ANTHROPIC_AUTH_TOKEN",
    ANTHROPIC_BASE_URL: `${box.service.url}/desktop`,
    ANTHROPIC_API_KEY: "",
  });
  expect((await box.run("claude", ["-p", "Hello"])).stdout).toMatch(/logged in|authenticat/i);

  const audit = await consult(box, ["claude", "codex"], "--rounds", "1");

  expect(outcomes(audit).claude).toEqual(["OK"]);
  expect(box.requestsFrom("claude").map(({ headers }) => headers.authorization)).toEqual(["Bearer the-users"]);
});
