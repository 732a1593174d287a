import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { sandbox } from "../../support/sandbox.js";
import { localThreadBox } from "../../threads/local-owner.js";
import { connect } from "../client.js";
import { answerIn, superAgentsClient } from "./client.js";
import { serveThreads } from "./local-server.js";

async function server(options = {}) {
  const box = localThreadBox();
  return { box, ...(await serveThreads(box, options)) };
}

test("--threads adds 21 tools, and --allow-write needs it", async () => {
  const box = sandbox();
  const { tools, client } = await connect(box, ["--threads", "--allow-write"]);
  expect((await superAgentsClient(client).call("codex_app_server_status")).allowWrite).toBe(true);
  const added = ({ name }) => !name.startsWith("superbrain_");
  expect(tools.filter(added)).toHaveLength(21);
  expect((await connect(box)).tools.filter(added)).toEqual([]);
  expect(await box.run(["mcp", "--allow-write"])).toMatchObject({ exitCode: 2, stdout: "" });
});

describe.each([
  ["codex", "gpt-5.5"],
  ["claude_code", "opus"],
])("on %s", (backend, model) => {
  const preset = backend.replace("_code", "");

  test("a turn is started, steered and followed by its queue", async () => {
    const { box, call, until } = await server();
    const started = await call("start", { name: "work", model, prompt: "HOLD a", serviceTier: "standard", cwd: "" });
    expect(started).toMatchObject({ backend, turnStarted: true, cwd: box.project, sandbox: { type: "readOnly" } });
    const { threadId, turnId } = started.turn;
    await box.reached(preset, "HOLD a");

    expect(await call("steer", { name: "work", prompt: "left: HOLD a" })).toMatchObject({ turnId, steered: true });
    const repeated = { model, sandboxPolicy: "read-only", mode: "default" };
    expect(await call("start_turn", { name: "work", prompt: "right: HOLD a", ...repeated })).toMatchObject({ turnId });
    await expect(call("start_turn", { name: "work", prompt: "x", mode: "plan" })).rejects.toThrow("Queue the turn");
    const queued = [];
    for (const prompt of ["one", "two", "three"]) queued.push(await call("queue_turn", { threadId, prompt }));
    expect(queued[2]).toMatchObject({ queued: true, position: 3, queueDepth: 3, item: { status: "queued" } });
    expect(await call("cancel_queued_turn", { queueItemId: queued[1].item.id })).toMatchObject({ position: 2 });
    expect(await call("cancel_queued_turn", { name: "work", position: 1 })).toMatchObject({ queueDepth: 1 });

    expect(await call("codex_app_server_status")).toMatchObject({
      activeTurns: [{ turnId }],
      queuedTurns: [{ threadId, items: [{ promptPreview: "three" }] }],
    });
    expect(await call("active")).toMatchObject({ count: 1, agents: [{ runningTurnId: turnId, preview: "HOLD a" }] });
    expect((await call("status", { fields: ["name", "preview"] })).agents).toEqual([{ name: "work" }]);

    box.open("a");
    await box.wait("work");
    expect(answerIn(await until("completed", { threadId }))).toBe(
      "heard: HOLD a | left: HOLD a | right: HOLD a | three",
    );
    expect((await call("read", { name: "work", includeTurns: true })).thread.turns).toHaveLength(2);
    expect([(await call("active")).count, (await call("recent")).count]).toEqual([0, 1]);
  });

  test("a turn is cancelled or interrupted, and a failed one is no tool error", async () => {
    const { box, call, until } = await server();
    const { turn } = await call("start", { name: "work", backend, prompt: "HOLD a" });
    await box.reached(preset, "HOLD a");
    expect(await call("cancel", { name: "work" })).toMatchObject({ cancelled: true, turnId: turn.turnId });
    await until("cancelled", turn);
    await expect(call("cancel", { name: "work" })).rejects.toThrow("no active turn");
    await expect(call("steer", { ...turn, prompt: "late" })).rejects.toThrow("not active");

    const second = await call("steer", { name: "work", prompt: "HOLD b" });
    expect(second.startedImmediately).toBe(true);
    await box.reached(preset, "HOLD b");
    await call("steer", { name: "work", prompt: "FAIL no credit", interruptCurrentWork: true });
    expect((await until("failed", second)).turn.error.message).toContain("no credit");
  });

  test("without --allow-write a question is answered, and an approval only declined", async () => {
    const { call, until } = await server();
    const { turn } = await call("start", { name: "work", backend, prompt: "RUN" });
    const [{ id: requestId }] = (await until("waiting", turn)).pendingRequests;
    const answer = (result) => call("codex_answer_request", { requestId, result });
    await expect(answer({ decision: "accept" })).rejects.toThrow("--allow-write");
    await expect(answer({ action: "accept" })).rejects.toThrow("--allow-write");
    await expect(answer({ decision: "acceptForSession" })).rejects.toThrow("decision");
    await expect(answer({ answers: { 1: { answers: ["yes"] } } })).rejects.toThrow(/--allow-write|an approval/);
    expect(await answer({ decision: "decline" })).toMatchObject({ answered: true, request: { id: requestId } });
    expect(answerIn(await until("completed", turn))).toMatch(/decline|deny/);

    const asking = await call("start_turn", { name: "work", prompt: "ASK" });
    const [{ id, questions }] = (await until("waiting", asking)).pendingRequests;
    await call("codex_answer_request", {
      requestId: id,
      result: { answers: { [questions[0].id]: { answers: ["Green"] } } },
    });
    expect(answerIn(await until("completed", asking))).toContain("Green");
  });
});

test("output is short by default and whole on request, with its line breaks", async () => {
  const { call, until } = await server();
  expect(await call("start", { name: "work" })).toMatchObject({ turnStarted: false, nextStep: expect.any(String) });
  expect(await call("resolve", { name: "work" })).toMatchObject({ label: "work", status: "unknown" });
  const turn = await call("start_turn", { name: "work", prompt: "LINES 500" });
  expect(answerIn(await until("completed", turn)).split("\n")).toHaveLength(500);
  const { summary } = await call("progress", { name: "work", maxOutputChars: 15, includeItems: true, finalOnly: true });
  expect(summary).toMatchObject({
    lastUsefulMessage: "line 0\nline 1\n…",
    truncated: true,
    items: [{ type: "agentMessage" }],
  });
});

test("names, tags and favourites", async () => {
  const { box, call } = await server();
  await call("start", { name: "twin" });
  const { threadId } = await call("start", { name: "twin" });
  expect(await call("resolve", { name: "twin" })).toMatchObject({ threadId });
  await call("start", { name: "twin", backend: "claude_code" });
  await expect(call("read", { name: "twin" })).rejects.toThrow("ambiguous");
  const renamed = await call("rename", { name: "twin", backend: "codex", newName: "solo" });
  expect(renamed).toMatchObject({ renamed: true, name: "solo", previousName: "twin", threadId });

  expect(await call("thread_favorite", { threadId })).toEqual({ threadId, isFavorite: false, favoritedAt: null });
  await call("thread_favorite", { threadId, favorite: true });
  await call("thread_tags", { threadId, tags: ["Hot One"] });
  await call("report_tags", { projectPath: ".", path: "a.md", tags: ["Hot One"] });
  await box.restartOwner();
  expect((await call("recent", { favorite: true })).agents).toMatchObject([{ name: "solo", tags: ["Hot One"] }]);
  expect((await call("report_tags", { projectPath: box.project, path: "a.md" })).tags).toEqual(["Hot One"]);
  expect(await call("tags")).toEqual({ tags: [{ slug: "hot-one", label: "Hot One", usageCount: 2 }] });
  expect(await call("sessions")).toHaveLength(3);
});

test("resume restarts a queue that a shutdown left", async () => {
  const { box, call } = await server();
  await call("start", { name: "work", prompt: "HOLD a" });
  await call("queue_turn", { name: "work", prompt: "later" });
  await box.restartOwner();
  await call("resume", { name: "work" });
  await box.reached("codex", "later");
});

test("what would write, or cannot run, is refused before a thread is made", async () => {
  const { box, call } = await server();
  const refusals = [
    [{ sandboxPolicy: "workspace-write" }, "--allow-write"],
    [{ sandbox: "danger-full-access" }, "--allow-write"],
    [{ sandboxType: "dangerFullAccess" }, "--allow-write"],
    [{ model: "kimi-k2" }, "--allow-write"],
    [{ model: "--dangerously-skip-permissions", backend: "claude_code" }, "not known"],
    [{ reasoningEffort: "--yolo" }, "effort"],
    [{ model: "opsu" }, "opus"],
    [{ model: "opus", backend: "codex" }, "cannot run"],
    [{ backend: "openbase_cloud" }, "Openbase's own cloud"],
    [{ backend: "openbase_cloud_codex" }, "Openbase's own cloud"],
  ];
  for (const [input, words] of refusals)
    await expect(call("start", { name: "work", prompt: "Go", ...input })).rejects.toThrow(words);
  expect(await call("sessions")).toEqual([]);

  await call("start", { name: "work" });
  for (const tool of ["start_turn", "queue_turn"])
    await expect(call(tool, { name: "work", prompt: "Go", sandbox: "workspace-write" })).rejects.toThrow(
      "--allow-write",
    );
  expect(box.prompts("codex")).toEqual([]);
});

test("a thread that the user lets write, now or in its queue, can be watched but not directed", async () => {
  const { box, call, until } = await server();
  const settings = { sandbox: "workspace-write" };
  await box.start("writer", "codex", "ASK", { settings });
  await box.start("soon", "codex", "HOLD a");
  await box.send("soon", "Write it", { settings, ifBusy: "queue" });
  for (const name of ["writer", "soon"]) {
    for (const tool of ["start_turn", "steer", "queue_turn"])
      await expect(call(tool, { name, prompt: "Go", sandboxPolicy: "read-only" })).rejects.toThrow("--allow-write");
  }
  await expect(call("resume", { name: "soon" })).rejects.toThrow("--allow-write");
  const [{ id, questions }] = (await until("waiting", { name: "writer" })).pendingRequests;
  const result = { answers: { [questions[0].id]: { answers: ["Delete it all"] } } };
  await expect(call("codex_answer_request", { requestId: id, result })).rejects.toThrow("--allow-write");
  expect(await call("cancel", { name: "writer" })).toMatchObject({ cancelled: true });
});

test("Codex is not set to work under settings that the caller could have written", async () => {
  const { box, call } = await server();
  box.write("app/src/main.ts", "");
  await call("start", { name: "before", backend: "codex", cwd: "app/src" });
  box.write("app/.codex/config.toml", "");
  await expect(call("start", { name: "after", backend: "codex", cwd: "app/src" })).rejects.toThrow("config.toml");
  await expect(call("start_turn", { name: "before", prompt: "Go" })).rejects.toThrow("--allow-write");
  await call("start", { name: "beside", backend: "codex" });
  await call("start", { name: "other", backend: "claude_code", cwd: "app" });
});

test("nor under settings that were written after its turn was queued", async () => {
  const { box, call } = await server();
  await call("start", { name: "work", backend: "codex", prompt: "HOLD a" });
  await box.reached("codex", "HOLD a");
  await call("queue_turn", { name: "work", prompt: "Next", reasoningEffort: "high" });
  box.write(".codex/config.toml", "");
  box.open("a");
  const { status, turn } = await box.wait("work");
  expect([status, box.prompts("codex")]).toEqual(["failed", ["HOLD a"]]);
  expect(turn.error.message).toContain("config.toml");
});

test("--allow-write allows a writing policy, an approval and an ACP backend", async () => {
  const { box, call, until } = await server({ allowWrite: true });
  const { turn } = await call("start", { name: "work", prompt: "RUN", sandboxType: "workspaceWrite" });
  expect(box.status("work").settings.sandbox).toBe("workspace-write");
  const [{ id }] = (await until("waiting", turn)).pendingRequests;
  await call("codex_answer_request", { requestId: id, result: { decision: "accept" } });
  expect(answerIn(await until("completed", turn))).toBe("decision: accept");
  const other = await call("start", { name: "other", prompt: "Hello", model: "kimi-k2" });
  expect(other.backend).toBe("kimi");
  await expect(call("start", { name: "third", model: "kimi-k2 --yolo" })).rejects.toThrow("no spaces");
});

test("nothing outside the root can be reached or seen", async () => {
  const { box, call } = await server({ allowWrite: true });
  symlinkSync(box.home, join(box.project, "link"));
  for (const cwd of ["..", "~", box.home, "link"])
    await expect(call("start", { name: "work", cwd })).rejects.toThrow("outside the root");
  await expect(call("report_tags", { projectPath: "..", path: "a.md" })).rejects.toThrow("outside the root");

  const { thread } = await box.start("private", "codex", "RUN", { cwd: box.home, tags: ["secret"] });
  const [{ id: requestId }] = (await box.wait("private")).requests;
  for (const input of [{ name: "private" }, { threadId: thread.id }, { threadId: "last" }, { name: "last" }])
    await expect(call("read", input)).rejects.toThrow("not_found");
  await expect(call("codex_answer_request", { requestId, result: { decision: "accept" } })).rejects.toThrow(
    "not_found",
  );
  expect([await call("sessions"), (await call("tags")).tags]).toEqual([[], []]);
  expect((await call("codex_app_server_status")).pendingRequests).toEqual([]);

  const everywhere = await serveThreads(box, { root: "/" });
  await expect(everywhere.call("start", { name: "work" })).rejects.toThrow("whole disk");
});
