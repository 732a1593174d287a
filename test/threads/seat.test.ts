import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { createBackend } from "../../src/consult/backends.js";
import { shutDownThreads } from "../../src/threads/client/control.js";
import { listThreads } from "../../src/threads/client/reading.js";
import { describeBackend, eventsOf } from "../support/conformance.js";
import { listSourcesThatRan } from "../support/coverage.js";
import { localThreadBox } from "./local-owner.js";
import { BACKENDS, threadBox } from "./thread-box.js";

const seatOn = (backend, more = {}) => ({ id: "held", label: "Held", kind: "thread", backend, ...more });

function tableWith(seat, script = {}) {
  const box = localThreadBox();
  if (seat.backend) box.script(seat.backend, script);
  box.config([seat, box.seat("plain")]);
  return box;
}

for (const name of BACKENDS) {
  describeBackend(`a thread seat on ${name}`, async ({ hang, ...script }) => {
    const box = localThreadBox();
    box.script(name, hang ? { always: "HOLD never" } : script);
    const backend = await createBackend(seatOn(name), { host: box.host, maxOutputBytes: 2_000_000 });
    return { backend, prompts: () => box.prompts(name), busy: () => box.survivors().length > 0 };
  });
}

describe("a thread seat", () => {
  test("answers both rounds, a follow-up and a later message in one conversation", async () => {
    const box = tableWith(seatOn("claude"), { answer: "Use a lock." });
    const { json: audit } = await box.json(["consult", "Which way?"]);
    expect(audit.status).toBe("complete");
    expect(box.pids("claude")).toHaveLength(1);
    expect([box.runIds(), box.survivors(), readdirSync(box.tmp)]).toEqual([[audit.id], [], []]);

    await box.restartOwner();
    expect((await box.json(["follow-up", "last", "And then?"])).json.status).toBe("complete");
    expect((await box.ask(audit.seats[0].rounds[0].session_id, "Thanks")).turn_count).toBe(5);
    const calls = box.calls("claude");
    expect(new Set(calls.map(({ session, cwd }) => session + cwd)).size).toBe(1);
    expect(calls.at(-1).args.join(" ")).toContain("--tools  --strict-mcp-config");
    expect(calls.at(-1).env).toMatchObject({ SUPERBRAIN_SEAT: "1", CLAUDE_CODE_SAFE_MODE: "1" });
    await expect(box.send("held", "Write", { settings: { sandbox: "workspace-write" } })).rejects.toThrow("isolated");
  });

  test("is steered by its id while it thinks", async () => {
    const box = tableWith(seatOn("codex"));
    const consulting = box.json(["consult", "HOLD never", "--rounds", "1"]);
    await box.reached("codex", "HOLD");
    expect((await box.run(["thread", "steer", "held", "Mind the cost"])).exitCode).toBe(0);
    const { json: audit } = await consulting;
    expect(audit.seats[0].rounds[0].text).toMatch(/\| Mind the cost$/);
    expect(box.journal().map(({ event }) => event)).toContainEqual({ type: "steered", text: "Mind the cost" });
  });

  test("keeps its preset's isolation, but for an option that the program rejects, and declines approvals", async () => {
    const box = tableWith(seatOn("codex"), { always: "RUN", rejects: "features.goals", mcpServers: [{ name: "db" }] });
    const { json: audit } = await box.json(["consult", "Which way?", "--rounds", "1"]);
    expect(audit.seats[0].rounds[0].text).toBe("decision: decline");
    const [{ args, opened, files, cwd }] = box.calls("codex");
    expect(args).toEqual(
      expect.arrayContaining(["app-server", "features.shell_tool=false", 'mcp_servers={"db"={enabled=false}}']),
    );
    expect([opened.sandbox, opened.approvalPolicy, files]).toEqual(["read-only", "never", ["instructions.md"]]);
    expect(cwd.startsWith(box.tmp)).toBe(true);
  });

  test.each([
    ["codex", { rejects: "features.shell_tool" }],
    ["kimi", { version: "kimi, version 1.30" }],
  ])("does not run on a %s that would keep its tools", async (backend, script) => {
    const box = tableWith(seatOn(backend), script);
    const { json: audit } = await box.json(["consult", "Which way?"]);
    expect(audit.seats[0].rounds[0].error.code).toBe("exit_failure");
    expect([box.calls(backend), readdirSync(box.tmp)]).toEqual([[], []]);
  });

  test("is cancelled when its consultation is killed", async () => {
    const box = tableWith(seatOn("kimi"));
    const consulting = box.run(["consult", "HOLD never"]);
    await box.reached("kimi", "HOLD");
    consulting.kill("SIGKILL");
    await expect
      .poll(() => [box.status("held").status, box.survivors(), readdirSync(box.tmp)])
      .toEqual(["cancelled", [], []]);
  });

  test("is told the question and its own answer again when a killed consultation is resumed", async () => {
    const box = tableWith(seatOn("codex"), { answer: "Use a lock." });
    box.script("plain", { rounds: [{ hang: true }] });
    const consulting = box.run(["consult", "Which way?"]);
    await expect.poll(() => box.runIds().length > 0 && box.journal().some(({ result }) => result?.ok)).toBe(true);
    consulting.kill("SIGKILL");
    await consulting;
    box.script("plain", {});
    expect((await box.json(["resume", "last"])).json.status).toBe("complete");
    expect(box.prompts("codex")).toEqual([expect.any(String), expect.stringMatching(/Which way\?.*Use a lock\./s)]);
  });

  test("fails when the owner is killed, and resumes in a new one for its next turn", async () => {
    const box = threadBox();
    const conversation = (await createBackend(seatOn("codex"), { host: box.host, maxOutputBytes: 1000 })).open();
    const first = eventsOf(conversation, "HOLD never");
    await box.reached("codex", "HOLD");
    await box.kill();
    expect((await first).at(-1).type).toBe("failed");
    expect((await eventsOf(conversation, "again")).at(-1).text).toBe("heard: HOLD never | again");
    expect((await eventsOf(conversation, "LINES 500")).at(-1).error.code).toBe("output_limit");
    await conversation.close();
  });

  test("goes when its consultation has been pruned", async () => {
    const box = tableWith(seatOn("codex"));
    const { json: audit } = await box.json(["consult", "Which way?", "--rounds", "1"]);
    expect(listThreads({}, box.host)).toMatchObject([{ seat: "held" }]);
    rmSync(join(box.state, "runs", audit.id), { recursive: true });
    await box.start("other", "codex");
    await shutDownThreads(box.host);
    expect(listThreads({}, box.host)).toMatchObject([{ name: "other" }]);
  });
});

test("a table without a thread seat loads none of the threads' code", async () => {
  const box = localThreadBox();
  box.table({ one: {}, two: {} });
  const loadsThreads = async (...args) => {
    const folder = join(box.root, `coverage-${args[0]}`);
    const env = { NODE_V8_COVERAGE: folder, SUPERBRAIN_DEBUG: "1" };
    expect((await box.run(args, { env })).exitCode).toBe(0);
    return listSourcesThatRan(folder).some((path) => path.startsWith("src/threads/"));
  };
  expect(await loadsThreads("consult", "Which way?")).toBe(false);
  expect(await loadsThreads("thread", "list")).toBe(true);
});

describe("an existing thread", () => {
  test("sits with its history after a warning, read-only, once its own turn has ended", async () => {
    const box = tableWith(seatOn(undefined, { thread: "expert" }));
    await box.start("expert", "codex", "HOLD go", { settings: { sandbox: "workspace-write" } });
    const consulting = box.json(["consult", "Which way?", "--rounds", "1"]);
    await expect.poll(() => box.stored()).toContain("waiting for the thread's own turn");
    box.open("go");
    const { json: audit, stderr } = await consulting;
    expect(stderr).toContain("keeps its tools");
    expect(audit.seats[0].rounds[0].text).toMatch(/^heard: HOLD go \| [\s\S]*Which way/);
    await box.ask("expert", "Back to work");
    expect(box.calls("codex").map(({ opened }) => opened.sandbox)).toEqual([
      "workspace-write",
      "read-only",
      "workspace-write",
    ]);
  });

  test("is sent nothing if the threads are shut down while the seat waits for it", async () => {
    const box = tableWith(seatOn(undefined, { thread: "expert" }));
    await box.start("expert", "codex", "HOLD never");
    await box.reached("codex", "HOLD");
    const consulting = box.json(["consult", "Which way?", "--rounds", "1"]);
    await expect.poll(() => box.stored()).toContain("waiting for the thread's own turn");
    expect(await shutDownThreads(box.host)).toEqual({ stopped: true, cancelled: 1 });
    expect((await consulting).json.seats[0].rounds[0].error.code).toBe("cancelled");
    expect([box.status("expert").turn_count, box.prompts("codex")]).toEqual([1, ["HOLD never"]]);
  });
});

test.each([
  [{ thread: "missing" }, "No thread is called"],
  [{ backend: "codex", model: "opus" }, "cannot run opus"],
  [{}, "has no backend"],
])("the seat %j is refused before anything is sent, and doctor says why", async (fields, reason) => {
  const box = tableWith(seatOn(undefined, fields));
  expect(await box.run(["consult", "Which way?"])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining(reason),
  });
  expect([box.calls("plain"), box.runIds()]).toEqual([[], []]);
  const [report] = (await box.json(["doctor"])).json.seats;
  expect(report).toMatchObject({ usable: false, checks: [{ message: expect.stringContaining(reason) }] });
});

test("doctor checks the program, the owner and an endpoint", async () => {
  const box = localThreadBox();
  await box.start("remote", "codex", undefined, { endpoint: `unix://${join(box.root, "none.sock")}` });
  box.config([seatOn("claude"), seatOn("gemini", { id: "absent" }), seatOn("codex", { id: "far", thread: "remote" })]);
  const { seats } = (await box.json(["doctor", "--live"])).json;
  const summary = seats.map(({ checks }) => checks.map(({ name, status }) => `${name} ${status}`).join(", "));
  expect(summary).toEqual([
    "path ok, version ok, login ok, threads ok, tool use ok, live call ok",
    "path problem, threads ok",
    "endpoint problem, threads ok, tools warning",
  ]);
});
