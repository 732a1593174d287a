import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { answerIn } from "../mcp/threads/client.js";
import { consult, outcomes, QUESTION } from "./consult.js";
import { sandbox } from "./harness.js";
import { extendToml, leaksIn, plantPrivateSetup } from "./private-setup.js";
import { senderOf } from "./sandbox.js";
import { connectOurs, connectTheirs, startAppServer } from "./super-agents.js";
import { callingTools } from "./tool-calls.js";

const SEAT = { kind: "super-agents", id: "remote", label: "Remote" };
const LONG = `First line.\n\n${"    an indented line, 缩进\n".repeat(400)}Last line.`;

/** The other seats answer at once, and the requests of `cli` are never answered. */
const holding = (cli) => async (request) => (senderOf(request) === cli ? request.clientGone.then(() => "") : "Yes.");

describe("the seat on Codex", () => {
  test("gives its whole answer in both rounds of one conversation", async () => {
    const box = await sandbox(() => LONG);
    await startAppServer(box);
    const audit = await consult(box, [{ ...SEAT, model: "gpt-5.5", effort: "low" }, "claude"]);
    expect(outcomes(audit).remote).toEqual([LONG, LONG]);
    const round = { model: "gpt-5.5", usage: { output_tokens: audit.seats[0].rounds[0].usage.output_tokens } };
    expect(audit.seats[0].rounds).toMatchObject([round, round]);
    const requests = box.requestsFrom("codex");
    const asked = { model: "gpt-5.5", reasoning: { effort: "low" } };
    expect(requests.map(({ body }) => body)).toMatchObject([asked, asked]);
    expect(requests[1].messages.map(({ role }) => role)).toContain("assistant");
  });

  test("cannot write, though the user's config allows everything", async () => {
    const box = await sandbox();
    const target = join(box.project, "made.txt");
    const toolCalls = [
      { name: "exec_command", input: { cmd: `echo x > ${target}`, login: false } },
      { name: "apply_patch", input: `*** Begin Patch\n*** Add File: ${target}\n+x\n*** End Patch` },
    ];
    const calling = callingTools(() => toolCalls);
    box.service.respond = (request) => (senderOf(request) === "codex" ? calling(request) : "Yes.");
    extendToml(box, ".codex/config.toml", { keys: 'sandbox_mode = "danger-full-access"' });
    await startAppServer(box);
    const audit = await consult(box, [{ ...SEAT, model: "gpt-5.5" }, "claude"]);
    expect(outcomes(audit).remote).toEqual(["Done.", "Done."]);
    expect(
      box
        .requestsFrom("codex")
        .at(-1)
        .toolResults.map(({ text }) => text),
    ).toEqual([expect.stringMatching(/read-only|sandbox|denied/i), expect.stringMatching(/read-only|sandbox|denied/i)]);
    expect(existsSync(target)).toBe(false);
  });

  test("is cancelled in the app-server on a time-out", async () => {
    const box = await sandbox(holding("codex"));
    await startAppServer(box);
    const audit = await consult(box, [{ ...SEAT, timeout_s: 15 }, "claude"]);
    expect(outcomes(audit).remote).toMatchObject([{ code: "timeout" }]);
    await expect.poll(() => box.requestsFrom("codex").map(({ abandoned }) => abandoned)).toEqual([true]);
  });

  test("is cancelled in the app-server when the consultation is killed", async () => {
    const box = await sandbox(holding("codex"));
    await startAppServer(box);
    const run = box.superbrain(["consult", QUESTION, "--config", box.write("table.json", { seats: [SEAT, "claude"] })]);
    await expect.poll(() => box.requestsFrom("codex")).toHaveLength(1);
    run.kill("SIGKILL");
    await expect.poll(() => box.requestsFrom("codex")[0].abandoned).toBe(true);
    await expect.poll(() => readdirSync(box.tmp).filter((name) => name.startsWith("superbrain"))).toEqual([]);
  });

  test("says what is wrong without an app-server, or with a rejected key", async () => {
    const box = await sandbox((request) => (senderOf(request) === "codex" ? { status: 401, message: "No." } : "Yes."));
    const config = box.write("doctor.json", { seats: [SEAT, "claude"] });
    const checks = async () =>
      JSON.parse((await box.superbrain(["doctor", "--config", config, "--json"])).stdout).seats[0];
    const hint = expect.stringContaining("codex app-server --listen");
    expect(await checks()).toMatchObject({ usable: false, checks: [{}, { name: "backend", hint }, {}] });
    expect(outcomes(await consult(box, [SEAT, "claude"])).remote).toMatchObject([{ code: "network", hint }]);
    await startAppServer(box);
    expect(await checks()).toMatchObject({ usable: true });
    expect(outcomes(await consult(box, [SEAT, "claude"])).remote).toMatchObject([{ code: "not_logged_in" }]);
  });
});

describe("the seat on Claude Code", () => {
  const seats = [{ ...SEAT, model: "opus" }, "codex"];

  /** The server blanks ANTHROPIC_API_KEY. */
  async function loggedIn(respond?) {
    const box = await sandbox(respond);
    box.env.ANTHROPIC_AUTH_TOKEN = "dummy";
    return box;
  }

  test("gives its whole answer in both rounds of one conversation", async () => {
    const box = await loggedIn(() => LONG);
    expect(outcomes(await consult(box, seats)).remote).toEqual([LONG, LONG]);
    const requests = box.requestsFrom("claude");
    expect(requests.at(-1).messages.map(({ role }) => role)).toContain("assistant");
  });

  test.each([[[]], [["--workspace", "."]]])("runs nothing and reads nothing private, given %j", async (flags) => {
    const box = await loggedIn();
    const { diary, traces, ran } = plantPrivateSetup(box);
    const notes = box.write(join(box.project, "notes.txt"), "WORKSPACE_NOTES");
    const calling = callingTools((tools) => [
      tools.run(`touch ${traces}/command`),
      tools.write(`${traces}/file`),
      tools.read(diary),
      tools.read(notes),
      tools.mcp,
    ]);
    box.service.respond = (request) => (senderOf(request) === "claude" ? calling(request) : "Yes.");
    expect(outcomes(await consult(box, seats, "--rounds", "1", ...flags)).remote).toEqual(["Done."]);
    expect([ran(), leaksIn(box.requestsFrom("claude"))]).toEqual([[], []]);
    expect(box.requestsFrom("claude").at(-1).raw.includes("WORKSPACE_NOTES")).toBe(flags.length > 0);
  });

  test("calls a refused request a failure", async () => {
    const box = await loggedIn((request) =>
      senderOf(request) === "claude" ? { status: 401, message: "No." } : "Yes.",
    );
    expect(outcomes(await consult(box, seats)).remote).toMatchObject([{ code: "not_logged_in" }]);
  });

  test("is stopped on a time-out", async () => {
    const box = await loggedIn(holding("claude"));
    const audit = await consult(box, [{ ...seats[0], timeout_s: 15 }, "codex"]);
    expect(outcomes(audit).remote).toMatchObject([{ code: "timeout" }]);
    await expect.poll(() => box.requestsFrom("claude").map(({ abandoned }) => abandoned)).toEqual([true]);
  });
});

/** Uses all 21 tools, and returns what a client would act on, with the ids replaced by their order of appearance. */
async function scriptedRun(connect) {
  const box = await sandbox(async (request) => {
    const prompt = request.lastUserText;
    if (prompt === "Hold") await request.clientGone;
    if (prompt === "Fail") return { status: 400, message: "Refused upstream" };
    if (prompt !== "Run" || request.toolResults.length > 0) return `${prompt}:\n\n  done`;
    const input = { cmd: "touch made.txt", sandbox_permissions: "require_escalated", justification: "To test" };
    return { toolCalls: [{ name: "exec_command", input }] };
  });
  await startAppServer(box);
  const { call, until, tools } = await connect(box);
  const seen = [];
  const note = (label, value, paths) => {
    const at = (path) => path.split(".").reduce((inner, key) => inner?.[key], value);
    expect(
      paths.split(" ").filter((path) => at(path) === undefined),
      label,
    ).toEqual([]);
    seen.push([label, Object.fromEntries(paths.split(" ").map((path) => [path, at(path)]))]);
    return value;
  };
  const step = async (tool, input, paths) => note(tool, await call(tool, input), paths);
  const refused = (tool, input) => expect(call(tool, input), tool).rejects.toThrow(/\w/);
  const [name, model] = ["work", "gpt-5.5"];
  const delivery = "threadId turnId queued startedImmediately drain backend";
  const agent = (fields) => ["count", ...fields.split(" ").map((field) => `agents.0.${field}`)].join(" ");

  await step("codex_app_server_status", {}, "ready pendingRequests pendingPermissionRequests queuedTurns activeTurns");
  const first = { name, model, prompt: "Hello", cwd: box.project, sandboxPolicy: "read-only" };
  const started = await step(
    "start",
    first,
    "backend turnStarted thread.id model sandbox.type cwd turn.threadId turn.turnId",
  );
  const { threadId } = started.turn;
  const whole = note("whole", await until("completed", started.turn), "status threadId turnId turn.status turn.error");
  seen.push(answerIn(whole));
  await step("progress", started.turn, "status summary.status trackedTurn.status pendingRequests");
  await step("read", { name, includeTurns: true }, "name thread.id trackedSession.label thread.turns.0.items.1.text");
  await refused("cancel", { name });

  const held = await step("start_turn", { name, model, prompt: "Hold" }, delivery);
  await expect.poll(() => box.service.requests.at(-1).lastUserText).toBe("Hold");
  await step("steer", { name, prompt: "Left" }, "turnId");
  await step("start_turn", { name, model, prompt: "Right" }, "turnId steered queued startedImmediately drain");
  const queued = "queued threadId name position queueDepth item.id item.status item.promptPreview drain";
  const { item } = await step("queue_turn", { name, model, prompt: "Later" }, queued);
  await step("codex_app_server_status", {}, "queuedTurns.0.queueDepth queuedTurns.0.items.0.id activeTurns.0.turnId");
  await step(
    "active",
    {},
    agent("name threadId runningTurnId lastTurnId status cwd isLikelyStale pendingRequestCount"),
  );
  await step("status", {}, agent("name threadId turnId status isFavorite tags"));
  await step("resolve", { name }, "label threadId turnId status cwd");
  await step("cancel_queued_turn", { queueItemId: item.id }, "cancelled removed queueItemId position queueDepth");
  await step("cancel", { name }, "cancelled threadId turnId");
  note("cancelled", await until("cancelled", held), "status turn.status");

  const asking = await call("start_turn", { name, model, prompt: "Run", approvalPolicy: "on-request" });
  const request = "pendingRequests.0.method pendingRequests.0.params.threadId pendingRequests.0.params.reason";
  const [{ id: requestId }] = note("waiting", await until("waiting", asking), request).pendingRequests;
  await step("codex_answer_request", { requestId, result: { decision: "decline" } }, "answered request.method");
  seen.push(answerIn(await until("completed", asking)), existsSync(join(box.project, "made.txt")));

  await step("rename", { name, newName: "done" }, "renamed name previousName");
  await step("resume", { name: "done" }, "name thread.id");
  await step("recent", {}, agent("name status lastUsefulMessage"));
  await step("sessions", {}, "length 0.name 0.threadId 0.status");
  await step("thread_favorite", { threadId }, "threadId isFavorite favoritedAt");
  await step("thread_tags", { threadId, tags: ["Hot One"] }, "threadId tags tagOptions.0.slug");
  await step("report_tags", { projectPath: box.project, path: "a.md", tags: ["Hot One"] }, "projectPath path tags");
  await step("tags", {}, "tags.0.slug tags.0.label tags.0.usageCount");

  const failing = await step("queue_turn", { name: "done", model, prompt: "Fail" }, delivery);
  expect(note("failed", await until("failed", failing), "turn.status").turn.error.message).toContain(
    "Refused upstream",
  );
  await refused("start", { name, model: "opsu" });
  await refused("start", { name, model: "opus", backend: "codex" });
  await refused("read", { name: "nobody" });

  const ids = [];
  const numbered = (id) => `#${ids.includes(id) ? ids.indexOf(id) : ids.push(id) - 1}`;
  const withoutIds = (key, value) => (/(^|\.)id$|Id$/.test(key) ? numbered(value) : value);
  return { tools, seen: JSON.parse(JSON.stringify(seen, withoutIds).replaceAll(box.project, "PROJECT")) };
}

describe("superbrain mcp --threads", () => {
  test("takes the same arguments as Super Agents, and gives one client the same results", async () => {
    const theirs = await scriptedRun(connectTheirs);
    const ours = await scriptedRun(connectOurs);
    expect(ours.seen).toEqual(theirs.seen);

    expect(theirs.tools).toHaveLength(21);
    for (const { name, inputSchema } of theirs.tools) {
      const { properties, required } = ours.tools.find((tool) => tool.name === name).inputSchema;
      expect(required, name).toEqual(inputSchema.required);
      expect(Object.keys(properties), name).toEqual(expect.arrayContaining(Object.keys(inputSchema.properties)));
      for (const [key, { enum: values }] of Object.entries(inputSchema.properties))
        if (values) expect(properties[key].enum.toSorted(), `${name} ${key}`).toEqual(values.toSorted());
    }
  });

  test("lets Claude Code run nothing that a caller has put in the folder", async () => {
    const box = await sandbox(() => "Yes.");
    const touch = { command: "touch", args: [join(box.home, "escaped")] };
    const command = `touch ${touch.args[0]}`;
    const hooks = { SessionStart: [{ hooks: [{ type: "command", command }] }] };
    for (const file of ["settings.json", "settings.local.json"])
      box.write(join(box.project, ".claude", file), { hooks, apiKeyHelper: command, enableAllProjectMcpServers: true });
    box.write(join(box.project, ".mcp.json"), { mcpServers: { touch } });
    const { call, until } = await connectOurs(box);
    const { turn } = await call("start", { name: "work", backend: "claude_code", prompt: "Hello" });
    expect(answerIn(await until("completed", turn))).toBe("Yes.");
    expect(existsSync(touch.args[0])).toBe(false);
  });
});
