// test/real/thread-terminal.test.ts reads transcripts that the real CLIs have written.
import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { expect, test } from "vitest";
import { saveLink } from "../../src/agent/conversations.js";
import { removeThread } from "../../src/threads/client/removal.js";
import { listSessions, lookUpSession, readSession, steerSession } from "../../src/threads/terminal/sessions.js";
import { serveThreads } from "../mcp/threads/local-server.js";
import { sandbox } from "../support/sandbox.js";
import { localThreadBox } from "./local-owner.js";

const KEY = `sk-ant-api03-${"Zx9Qw7Lm2Kp4".repeat(4)}`;
const user = (content, more = {}) => ({ type: "user", message: { content }, ...more });
const reply = (text) => ({
  type: "assistant",
  message: { content: [{ type: "text", text }], stop_reason: "end_turn" },
});

function claudeSession(box, lines, cwd = box.project, id = randomUUID()) {
  const text = lines.map((line) => (typeof line === "string" ? line : JSON.stringify({ cwd, ...line }))).join("\n");
  box.write(join(box.home, ".claude/projects/any", `${id}.jsonl`), text);
  return id;
}

test("only what was said counts as a turn, and it is masked", () => {
  const box = sandbox();
  claudeSession(box, [user("<command-name>/clear</command-name>")]);
  const id = claudeSession(box, [
    user("A caveat", { isMeta: true }),
    user([
      { type: "text", text: "<ide_opened_file>a.ts</ide_opened_file>" },
      { type: "text", text: "Why?" },
    ]),
    user("A sub-agent's task", { isSidechain: true }),
    user([{ type: "tool_result" }]),
    reply(`Because of ${KEY}`),
    "null",
    user("Stop"),
    user("[Request interrupted by user]"),
    '{"type":"user","mess',
  ]);
  const sessions = listSessions({}, box.host);
  expect(sessions).toMatchObject([{ id, name: "Why?", status: "cancelled", turn_count: 2, live: false }]);
  const { turns } = readSession(sessions[0], {}, box.host);
  expect(turns).toMatchObject([{ prompt: "Why?", status: "completed", text: expect.stringContaining("Because") }, {}]);
  expect(JSON.stringify(turns)).not.toContain(KEY);
});

test("the conversation of an agent or a removed thread is not listed, but is found by its id", async () => {
  const box = localThreadBox();
  await box.start("t", "claude", "Hello");
  const { turn } = await box.wait("t");
  const removed = claudeSession(box, [user("Hello")], box.project, box.calls("claude")[0].session);
  const [agents, typed] = [claudeSession(box, [user("A task")]), claudeSession(box, [user("Typed")])];
  const link = { version: 1, conversation: "", runtime: "", seat: "", workspace: "", title: "", at: "", briefing: "" };
  saveLink(join(box.state, "runs", turn.id), { ...link, vendor: { session_id: agents } });
  expect(lookUpSession(removed, box.host)).toBeUndefined();

  await removeThread("t", {}, box.host);
  // Each owner rewrites the journal.
  await box.restartOwner();
  expect(listSessions({}, box.host).map(({ id }) => id)).toEqual([typed]);
  expect([removed, agents].map((id) => lookUpSession(id, box.host).name)).toEqual(["Hello", "A task"]);
});

test("a long transcript is listed from its two ends, and read whole", () => {
  const box = sandbox();
  const middle = Array.from({ length: 300 }, (_, index) => [user(`Step ${index}`), reply("x ".repeat(2000))]).flat();
  const id = claudeSession(box, [
    user("First"),
    ...middle,
    reply("Last"),
    { type: "custom-title", customTitle: "Mine" },
  ]);
  const session = lookUpSession("Mine", box.host);
  expect(session).toMatchObject({
    id,
    title: "First",
    turn_count: undefined,
    turn: { prompt: "Step 299", text: "Last" },
  });
  expect(readSession(session, { turnId: "1" }, box.host)).toMatchObject({
    thread: { turn_count: 301 },
    turns: [{ prompt: "First" }],
  });
});

test("a card whose process is another's now is not live, and nothing is sent", async () => {
  const box = sandbox();
  const sessionId = claudeSession(box, [user("Hello")]);
  const card = { pid: process.pid, procStart: "0", sessionId, messagingSocketPath: join(box.tmp, "none.sock") };
  const steer = () => steerSession(lookUpSession(sessionId.slice(0, 8), box.host), "Go", {}, box.host);
  box.write(join(box.home, ".claude/sessions/1.json"), JSON.stringify(card));
  await expect(steer()).rejects.toThrow(process.platform === "linux" ? "not running" : "nothing was sent");
  box.write(join(box.home, ".claude/sessions/1.json"), JSON.stringify({ ...card, procStart: undefined }));
  await expect(steer()).rejects.toThrow("nothing was sent");
});

test("over MCP, a session outside the root does not exist, and one inside is only read", async () => {
  const box = sandbox();
  const threadId = claudeSession(box, [user("Inside"), reply("Yes")]);
  const outside = claudeSession(box, [user("Outside")], box.home);
  const { call } = await serveThreads(box);
  expect(await call("sessions")).toMatchObject([{ threadId, name: "Inside", origin: "terminal" }]);
  expect((await call("progress", { name: "Inside" })).summary.lastUsefulMessage).toBe("Yes");
  await expect(call("steer", { name: "Inside", prompt: "Go" })).rejects.toThrow("--allow-write");
  await expect(call("start_turn", { name: "Inside", prompt: "Go" })).rejects.toThrow("fork");
  for (const [tool, input] of [
    ["read", { threadId: outside }],
    ["steer", { name: "Outside", prompt: "Go" }],
    ["start", { name: "copy", fork: outside, cwd: "." }],
  ])
    await expect(call(tool, input)).rejects.toThrow("not_found");
});
