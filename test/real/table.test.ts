import { expect, test } from "vitest";
import { consult, DEFAULT_SEATS, forEachSeat, OTHER_SEATS, outcomes, QUESTION } from "./consult.js";
import { sandbox } from "./harness.js";
import { extendJson, extendToml, plantPrivateSetup } from "./private-setup.js";
import { senderOf } from "./sandbox.js";

const VIEWS: Record<string, string> = {
  claude: "One file is easy to back up. 备份很简单。",
  codex: "Concurrent edits want row locks.",
  kimi: "Nobody here will run a server.",
};

test("claude, codex and kimi hold two rounds, and read each other without names", async () => {
  const box = await sandbox((request) => {
    const seat = senderOf(request);
    if (box.requestsFrom(seat).length > 1) return { reasoning: "Weighing it.", text: "Revised.\nANSWER: SQLite" };
    return `I am ${seat}. ${VIEWS[seat]}\nANSWER: ${seat === "codex" ? "Postgres" : "SQLite"}`;
  });

  const audit = await consult(box, DEFAULT_SEATS, "--choice", "SQLite", "--choice", "Postgres");

  for (const seat of DEFAULT_SEATS) {
    expect(outcomes(audit)[seat]).toEqual([expect.stringContaining(VIEWS[seat]!), "Revised.\nANSWER: SQLite"]);
    const [first, second, ...more] = box.requestsFrom(seat);
    expect(more).toEqual([]);
    expect(first!.lastUserText).toContain(QUESTION);
    for (const peer of DEFAULT_SEATS.filter((other) => other !== seat)) {
      expect(first!.raw).not.toContain(VIEWS[peer]);
      expect(second!.lastUserText).toContain(VIEWS[peer]);
      expect(second!.lastUserText).not.toContain(`I am ${peer}`);
    }
  }
  expect(audit.status).toBe("complete");
  expect(audit.tally.map(({ counts }) => counts.SQLite)).toEqual([2, 3]);

  const firstRequestBytes = DEFAULT_SEATS.reduce((sum, seat) => sum + box.requestsFrom(seat)[0]!.bytes, 0);
  expect(firstRequestBytes).toBeLessThan(22_000);
});

test("the user's own key, provider and model apply", async () => {
  const box = await sandbox();
  delete box.env.ANTHROPIC_API_KEY;
  delete box.env.ANTHROPIC_BASE_URL;
  extendJson(box, ".claude/settings.json", {
    model: "claude-users-model",
    apiKeyHelper: "echo key-from-helper",
    env: { ANTHROPIC_BASE_URL: `${box.service.url}/claude/gateway` },
  });
  extendToml(box, ".codex/config.toml", { keys: 'model = "gpt-5.5"\nmodel_reasoning_effort = "xhigh"' });

  const audit = await consult(box, DEFAULT_SEATS, "--rounds", "1");

  expect(outcomes(audit)).toEqual(forEachSeat(DEFAULT_SEATS, ["OK"]));
  expect(box.requestsFrom("claude")).toMatchObject([
    { path: "/claude/gateway/v1/messages", model: "claude-users-model", headers: { "x-api-key": "key-from-helper" } },
  ]);
  expect(box.requestsFrom("codex")).toMatchObject([
    { path: "/codex/v1/responses", model: "gpt-5.5", body: { reasoning: { effort: "xhigh" } } },
  ]);
  expect(box.requestsFrom("kimi")).toMatchObject([{ model: "kimi-users-model" }]);
});

test("a seat's model and effort reach the provider", async () => {
  const box = await sandbox();
  const thinker = 'provider = "mock"\nmodel = "k-deep"\nmax_context_size = 262144\ncapabilities = ["thinking"]';
  extendToml(box, ".kimi-code/config.toml", { tables: `[models.thinker]\n${thinker}` });

  await consult(
    box,
    [
      { extends: "claude", model: "sonnet", effort: "max" },
      { extends: "codex", model: "gpt-5.5", effort: "xhigh" },
      { extends: "kimi", model: "thinker", effort: "low" },
    ],
    "--rounds",
    "1",
  );

  expect(box.requestsFrom("claude")).toMatchObject([
    { model: expect.stringContaining("sonnet"), body: { output_config: { effort: "max" } } },
  ]);
  expect(box.requestsFrom("codex")).toMatchObject([{ model: "gpt-5.5", body: { reasoning: { effort: "xhigh" } } }]);
  expect(box.requestsFrom("kimi")).toMatchObject([{ model: "k-deep", body: { thinking: { effort: "low" } } }]);
});

test("one CLI can fill two seats", async () => {
  const box = await sandbox();

  const { stdout } = await box.superbrain([
    "consult",
    QUESTION,
    "--seat",
    "claude:opus",
    "--seat",
    "claude:sonnet",
    "--json",
  ]);

  expect(JSON.parse(stdout).status).toBe("complete");
  const families = box.service.requests.map(({ model }) => /opus|sonnet/.exec(model)?.[0]);
  expect(families.sort()).toEqual(["opus", "opus", "sonnet", "sonnet"]);
});

test("gemini, qwen and opencode each answer with one request, to the model named", async () => {
  const box = await sandbox(() => ({ reasoning: "Weighing it.", text: "SQLite，因为简单。" }));
  const models = { gemini: "gemini-2.5-flash", qwen: "qwen-other", opencode: "mock/opencode-users-model" };

  const seats = OTHER_SEATS.map((seat) => ({ extends: seat, model: models[seat] }));
  const audit = await consult(box, seats, "--rounds", "1");

  expect(outcomes(audit)).toEqual(forEachSeat(OTHER_SEATS, ["SQLite，因为简单。"]));
  for (const seat of OTHER_SEATS) {
    const model = models[seat].replace("mock/", "");
    expect(box.requestsFrom(seat)).toMatchObject([{ model, lastUserText: expect.stringContaining(QUESTION) }]);
  }
});

test.each([[DEFAULT_SEATS], [OTHER_SEATS]])("a rejected key is not_logged_in on %j", async (seats) => {
  const box = await sandbox(() => ({ status: 401, message: "Invalid API key" }));

  const audit = await consult(box, seats);

  expect(outcomes(audit)).toMatchObject(forEachSeat(seats, [{ code: "not_logged_in" }]));
  expect(audit.status).toBe("failed");
  // Left alone, Claude tries eleven times over three minutes. Codex's six tries take 8 s, and cannot be set.
  for (const seat of seats) expect(box.requestsFrom(seat).length).toBeLessThanOrEqual(seat === "codex" ? 6 : 5);
});

test("qoderclicn accepts our arguments, and its logged-out reply is understood", async () => {
  const box = await sandbox();
  const planted = plantPrivateSetup(box);
  const large = box.write("large.txt", "数据库的选择。\n".repeat(7000));
  const seats = ["qoderclicn", { extends: "qoderclicn", id: "tuned", model: "auto", effort: "high" }];
  const config = box.write("roomy.json", { seats, limits: { max_request_chars: 100_000 } });

  // The second prompt is too large for an argument, and goes on stdin.
  const audits = await Promise.all([consult(box, seats), consult(box, seats, "--config", config, "--file", large)]);

  const loggedOut = [{ code: "not_logged_in", hint: expect.stringContaining("qoderclicn login") }];
  for (const audit of audits) expect(outcomes(audit)).toMatchObject({ qoderclicn: loggedOut, tuned: loggedOut });
  expect(planted.ran()).toEqual([]);
});
