import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { createSuperAgentsBackend } from "../../../src/seats/super-agents/backend.js";
import { describeBackend, eventsOf } from "../../support/conformance.js";
import { sandbox } from "../../support/sandbox.js";

// Every test starts the server, and as one file it starts in a third of the time.
const folder = mkdtempSync(join(tmpdir(), "sb-server-"));
afterAll(() => rmSync(folder, { recursive: true }));
const FAKE_SERVER = join(folder, "fake-server.mjs");
buildSync({
  entryPoints: [fileURLToPath(new URL("fake-server.mjs", import.meta.url))],
  outfile: FAKE_SERVER,
  bundle: true,
  platform: "node",
  format: "esm",
});

function rig(script, fields = {}, options = {}) {
  const box = sandbox();
  box.script("remote", script);
  const path = join(box.root, "remote.script");
  const command = [process.execPath, FAKE_SERVER, path];
  const seat = { kind: "super-agents", id: "remote", label: "Remote", command, ...fields };
  const backend = createSuperAgentsBackend(seat, { host: box.host, maxOutputBytes: 2_000_000, ...options });
  const inputs = (tool) => box.calls("remote").flatMap((call) => (call.tool.endsWith(tool) ? [call.input] : []));
  const turnStatus = () => inputs("start_turn").length > 0 && JSON.parse(readFileSync(`${path}.turn`, "utf8")).status;
  const warnings = [];
  const conversation = backend.open({ onLateWarning: (message) => warnings.push(message) });
  onTestFinished(() => conversation.close());
  const ending = async (signal?) => (await eventsOf(conversation, "Question", signal)).at(-1);
  const table = () => box.config([seat, box.seat("one"), box.seat("two")]);
  return { box, path, backend, inputs, turnStatus, warnings, conversation, ending, table };
}

for (const claude of [false, true]) {
  describeBackend(`a Super Agents seat on ${claude ? "Claude" : "Codex"}`, ({ answer, rejectKey, hang }) => {
    const error = rejectKey && "unexpected status 401 Unauthorized";
    const { box, backend, inputs, turnStatus } = rig({ claude, answer, error, hang });
    return {
      backend,
      prompts: () => inputs("start_turn").map(({ prompt }) => prompt),
      busy: () => box.survivors().length > 0 || turnStatus() === "running",
    };
  });
}

test("both rounds are read-only turns of one thread, whose name and folder tell nothing", async () => {
  const { box, inputs, table } = rig({ answer: "SQLite." }, { model: "gpt-5.5", effort: "low" });
  table();
  const { json, stderr } = await box.json(["consult", "Which store?"], { env: { AGENT_MODEL: "opus" } });
  const round = { ok: true, text: "SQLite.", model: "server-model", session_id: "thread-1" };
  expect(json.seats[0].rounds).toMatchObject([round, round]);
  expect(stderr).toContain("may read any file");

  const [{ name, cwd }, ...others] = inputs("agents_start");
  expect(others).toEqual([]);
  expect(name).toMatch(/^consultation-[\da-f]+$/);
  expect(cwd).toContain(box.tmp);
  const turn = { name, sandboxPolicy: "read-only", approvalPolicy: "never", model: "gpt-5.5", reasoningEffort: "low" };
  expect(inputs("start_turn")).toMatchObject([turn, turn]);
  const { env } = box.calls("remote")[0];
  expect(env).toMatchObject({ SUPER_AGENTS_CLAUDE_PERMISSION_MODE: "dontAsk", SUPERBRAIN_SEAT: "1" });
  expect(env).not.toHaveProperty("AGENT_MODEL");
  expect([box.survivors(), readdirSync(box.tmp)]).toEqual([[], []]);
});

test("declines a request, even the one with id 0", async () => {
  const { inputs, ending } = rig({ asks: true, answer: "Without it, then." });
  expect(await ending()).toMatchObject({ type: "completed" });
  expect(inputs("answer_request")).toEqual([{ requestId: 0, result: { decision: "decline" } }]);
});

test("bears with a turn that cannot be read at first", async () => {
  expect(await rig({ flaky: 2, answer: "Yes." }).ending()).toMatchObject({ text: "Yes." });
});

test.each([
  [{ crash: true }, "exit_failure", /exited: ModuleNotFoundError/],
  [{ old: true }, "exit_failure", /sandboxPolicy/],
  [{ refuseStart: "Codex app-server is not running at ~/.codex/x. Start it." }, "network", /codex app-server --listen/],
  [{ busy: true }, "exit_failure", /busy/],
  [{ garbled: true }, "unparseable", /no object/],
  [{ answer: "长".repeat(40) }, "output_limit", /100 bytes/],
])("a server that does %j fails the turn as %s", async (script, code, words) => {
  const { error } = await rig(script, {}, { maxOutputBytes: 100 }).ending();
  expect(error.code).toBe(code);
  expect(`${error.message} ${error.hint}`).toMatch(words);
});

test("cancels a turn that was still starting when it was stopped", async () => {
  const { box, path, inputs, conversation, ending, turnStatus } = rig({ holdStart: true, hang: true });
  const stopper = new AbortController();
  const ended = ending(stopper.signal);
  await expect.poll(() => inputs("start_turn")).toHaveLength(1);
  stopper.abort();
  expect((await ended).error.code).toBe("cancelled");
  box.write(`${path}.gate`, "");
  await conversation.close();
  expect(turnStatus()).toBe("cancelled");
});

test("cancels through a new server when its own has died", async () => {
  const { box, inputs, conversation, ending, turnStatus } = rig({ hang: true });
  const ended = ending();
  await expect.poll(() => inputs("progress")).not.toEqual([]);
  process.kill(box.pids("remote")[0], "SIGKILL");
  expect((await ended).error.code).toBe("exit_failure");
  await conversation.close();
  expect([turnStatus(), box.survivors()]).toEqual(["cancelled", []]);
});

test("gives up on a server that no longer replies, and says that the turn may go on", async () => {
  const { box, inputs, conversation, ending, warnings } = rig({ deaf: true, hang: true });
  const ended = ending();
  await expect.poll(() => inputs("progress")).not.toEqual([]);
  await conversation.close();
  expect((await ended).error.code).toBe("cancelled");
  expect([warnings, box.survivors()]).toEqual([[expect.stringContaining("may still be running")], []]);
});

test("the turn is cancelled when the consultation is killed", async () => {
  const { box, inputs, turnStatus, table } = rig({ hang: true });
  table();
  const run = box.run(["consult", "Which store?"]);
  await expect.poll(() => inputs("progress")).not.toEqual([]);
  run.kill("SIGKILL");
  await expect.poll(() => [turnStatus(), box.survivors(), readdirSync(box.tmp)]).toEqual(["cancelled", [], []]);
});

test.each([
  [{}, {}, true, { name: "tools", status: "warning" }],
  [{ ready: false }, {}, false, { name: "backend", hint: expect.stringContaining("codex app-server") }],
  [{ crash: true }, {}, false, { name: "server", message: expect.stringContaining("No module named") }],
  [{}, { command: undefined }, false, { name: "path", hint: expect.stringContaining("pipx install") }],
])("doctor on a server that does %j, with %j", async (script, fields, usable, check) => {
  const { box, inputs, table } = rig(script, fields);
  table();
  const { json } = await box.json(["doctor"]);
  expect(json.seats[0]).toMatchObject({ usable, checks: expect.arrayContaining([expect.objectContaining(check)]) });
  expect([inputs("agents_start"), box.survivors()]).toEqual([[], []]);
});
