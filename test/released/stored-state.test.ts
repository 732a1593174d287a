// What 0.1.0 stored must open whole. A later version may add fields, and may lose none.
import { createHash } from "node:crypto";
import { cpSync, readdirSync, readFileSync, renameSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { startModelService } from "../support/model-service/service.js";
import { filesUnder } from "../support/sandbox.js";
import { fixturePath, matchSnapshot, pinCommand, readFixture } from "./snapshot.js";
import { VENDORS, vendorBox } from "./vendors.js";

const RECORDED_ROOT = "/tmp/superbrain-fixture";
const RUNS: Record<string, string> = JSON.parse(readFixture("state-v1/runs.json"));
// Node cannot open a terminal by itself, so the pipes are told that they are one.
const AS_TERMINAL =
  "--import=data:text/javascript,[process.stdout,process.stderr].map(s=>Object.assign(s,{isTTY:true,columns:80}))";

/** A sandbox that holds a copy of the stored state, as if it had been written there an hour ago. */
function restore(options = {}) {
  const box = vendorBox(options);
  const relocate = (text) => text.replaceAll(RECORDED_ROOT, box.root);
  cpSync(fixturePath("state-v1/state"), box.state, { recursive: true });
  cpSync(fixturePath("state-v1/project"), box.project, { recursive: true });
  const hourAgo = new Date(Date.now() - 3_600_000);
  for (const path of filesUnder(box.state)) {
    if (!path.endsWith(".sqlite")) writeFileSync(path, relocate(readFileSync(path, "utf8")));
    utimesSync(path, hourAgo, hourAgo);
  }
  const readJson = (path) => JSON.parse(relocate(readFixture(`state-v1/${path}`)));
  return Object.assign(box, {
    printed: (name) => readJson(`printed/${name}.json`),
    stored: (name, file = "audit.json") => readJson(`state/runs/${RUNS[name]}/${file}`),
    print: async (...args) => (await box.json(args)).json,
  });
}

test("every run shows all that its audit record held", async () => {
  const box = restore();
  for (const [name, id] of Object.entries(RUNS)) {
    const expected = name === "interrupted" ? box.printed(name) : box.stored(name);
    // 0.1.0 gave a killed call the time of another seat's last entry.
    for (const call of name === "interrupted" ? expected.seats.flatMap(({ rounds }) => rounds) : [])
      if (call.error) call.duration_ms = 0;
    expect.soft(await box.print("show", id), name).toMatchObject(expected);
  }
});

test("each kind of run reads as it did", async () => {
  const box = restore();
  for (const name of ["verdict", "follow-up", "resumed", "interrupted", "agent-api", "thread-codex"])
    await pinCommand(`stored/${name}`, box, ["show", RUNS[name]]);
  await pinCommand("stored/resumed-full", box, ["show", RUNS.resumed, "--full"]);
  await pinCommand("stored/follow-up-prompts", box, ["show", RUNS["follow-up"], "--prompts", "--seat", "codex"]);
});

test("the digest in a terminal", async () => {
  const box = restore();
  for (const name of ["verdict", "chair", "partial-kimi"]) {
    const { stdout } = await box.run(["show", RUNS[name]], { env: { NODE_OPTIONS: AS_TERMINAL } });
    await matchSnapshot(`terminal/${name}`, stdout.replaceAll("\x1b", "␛"), box);
  }
});

test("the history, the track record, the conversations and the threads are whole", async () => {
  const box = restore();
  expect(await box.print("history", "-n", "100")).toMatchObject(box.printed("history"));
  expect(await box.print("stats")).toMatchObject(box.printed("stats"));
  expect(await box.print("agent", "--list")).toMatchObject(box.printed("conversations"));
  expect(await box.print("thread", "list")).toMatchObject(box.printed("threads"));
  expect(await box.print("thread", "read", "review", "--full")).toMatchObject(box.printed("thread-read"));
  expect((await box.print("history", "architecture")).runs.map(({ id }) => id)).toEqual([RUNS.chair]);
});

test.each([
  ["partial-claude", ["claude"]],
  ["partial-codex", ["codex"]],
  ["partial-kimi", ["kimi"]],
  ["partial-model", ["claude"]],
  ["partial-extends", ["claude"]],
  ["partial-copies", ["claude"]],
  ["partial-chair", ["claude"]],
  ["failed", ["gemini", "qwen", "opencode", "qoderclicn"]],
  ["cancelled", ["claude", "codex", "kimi", "qoderclicn"]],
  ["interrupted", ["claude", "codex", "kimi", "qoderclicn"]],
])("the run %s resumes to complete, calling only %j", async (name, called) => {
  const box = restore();
  const before = name === "interrupted" ? box.printed(name) : box.stored(name);
  const after = await box.print("resume", RUNS[name]);
  expect(after).toMatchObject({ id: RUNS[name], status: "complete" });
  expect(after.chair?.rounds.at(-1).ok).toBe(before.chair && true);
  for (const [at, seat] of before.seats.entries()) {
    const answered = seat.rounds.filter(({ ok }) => ok);
    expect(after.seats[at].rounds.slice(0, answered.length)).toMatchObject(answered);
  }
  expect(new Set(VENDORS.filter((vendor) => box.takeLaunches(vendor).length > 0))).toEqual(new Set(called));
});

test("a run takes a follow-up and a verdict", async () => {
  const box = restore();
  const followUp = await box.print("follow-up", RUNS.complete, "And then?", "--rounds", "1");
  expect(followUp).toMatchObject({ status: "complete", follows: RUNS.complete });
  expect(box.takeLaunches("claude")[0].input[0]).toContain(box.stored("complete").question);

  const judged = await box.print("verdict", RUNS.complete, "Use a lock.", "--sided-with", "codex");
  expect(judged).toMatchObject({ ...box.stored("complete"), verdict: { text: "Use a lock.", sided_with: ["codex"] } });
});

test("the stored request and config are read as they were", async () => {
  const box = restore();
  const audit = await box.print("consult", "--request", "request.json", "--config", "extends.json", "--rounds", "1");
  const { question, request, files } = box.stored("verdict");
  const { limits, quorum, seats } = box.stored("partial-extends");
  const seated = seats.map(({ id, label }) => ({ id, label }));
  expect(audit).toMatchObject({ status: "complete", question, request, files, limits, quorum, seats: seated });
});

test("a batch skips the lines that it remembers", async () => {
  const box = restore();
  // The memory's folder is named after the batch file's path, which has moved.
  const batches = join(box.state, "batches");
  const hash = createHash("sha256").update(JSON.stringify(join(box.project, "questions.jsonl")));
  renameSync(join(batches, readdirSync(batches)[0]), join(batches, hash.digest("hex").slice(0, 16)));

  const { stdout } = await box.run(["batch", "questions.jsonl", "--rounds", "1", "--json"]);
  expect(stdout.split("\n").map((line) => JSON.parse(line))).toMatchObject([
    box.stored("batch-1"),
    box.stored("batch-2"),
  ]);
  expect(VENDORS.flatMap(box.takeLaunches)).toEqual([]);
});

test.each(["claude", "codex"])("an agent's conversation on %s goes on in its session", async (vendor) => {
  const box = restore();
  const link = box.stored(`agent-${vendor}`, "conversation.json");
  expect((await box.run(["agent", "And then?", "--resume", link.conversation])).exitCode).toBe(0);
  expect(box.takeLaunches(vendor).at(-1).args.join(" ")).toContain(`resume ${link.vendor.session_id}`);
});

test("an API agent's conversation goes on with its messages", async () => {
  const box = restore();
  const service = await startModelService();
  onTestFinished(service.close);
  box.write("api.json", readFixture("state-v1/project/api.json").replace(/http:\/\/[\d.:]+/, service.url));
  const { exitCode } = await box.run(["agent", "And then?", "--resume", RUNS["agent-api"], "--config", "api.json"]);
  expect(exitCode).toBe(0);
  expect(service.requests[0].raw).toMatch(
    /Read the notes\..*The lock guards the queue\..*about the queue\..*And then\?/s,
  );
});

test("each thread, and a thread seat, goes on in its session", async () => {
  const box = restore({ threads: true });
  for (const { id, backend, session_id, turn_count } of box.printed("threads").threads) {
    const thread = await box.print("thread", "send", id, "And then?", "--wait");
    expect(thread).toMatchObject({ status: "completed", session_id, turn_count: turn_count + 1 });
    const { args, input } = box.takeLaunches(backend).at(-1);
    expect([...args, ...input].join(" ")).toMatch(new RegExp(`(resume|session/load).*${session_id}`));
  }
});
