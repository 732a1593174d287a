import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { localThreadBox } from "./local-owner.js";
import { threadBox } from "./thread-box.js";

function commands(box) {
  return {
    text: (...args) => box.run(["thread", ...args]),
    json: async (...args) => (await box.json(["thread", ...args])).json,
  };
}

test("a thread is started, queued on, steered, renamed and read", async () => {
  const box = threadBox();
  const { text, json } = commands(box);
  const started = await json("start", "review", "HOLD never", "--model", "gpt-5.5");
  expect(started).toMatchObject({
    name: "review",
    backend: "codex",
    status: "running",
    settings: { sandbox: "read-only" },
  });
  await box.reached("codex", "HOLD");
  expect(await text("wait", "review", "--timeout", "0")).toMatchObject({ exitCode: 4, stdout: "" });

  await box.run(["thread", "queue", started.id.slice(0, 6), "-"], { input: "from stdin" });
  expect(await json("queue", "last", "unwanted")).toMatchObject({ delivery: "queued", position: 2 });
  expect((await text("status", "review")).stdout).toMatch(/running, 2 queued[\s\S]*Queued 2 \(q_\w+\): unwanted/);
  await text("unqueue", "review", "2");
  await text("rename", "review", "审查");
  expect(await json("steer", "审查", "rather")).toMatchObject({ delivery: "steered", turn_id: started.turn_id });
  expect(await text("wait", "审查")).toMatchObject({ exitCode: 0, stdout: "heard: HOLD never | rather | from stdin" });

  expect((await text("read", "审查", "--full")).stdout).toContain("  > HOLD never\n  * steered: rather\n  | heard:");
  expect((await text("list")).stdout).toMatch(/^ID +STATUS.*NAME {2}LATEST\nth_\w+ +completed +codex +审查 {2}heard/);
  expect((await box.json(["show", "last"])).json).toMatchObject({
    kind: "thread",
    status: "complete",
    metadata: { thread_id: started.id },
  });
  expect(await json("shutdown")).toEqual({ stopped: true, cancelled: 0 });
  expect(await json("status")).toEqual({ owner: null, threads: [] });
});

test("a request stops a wait, says how to answer it, and is answered in words", async () => {
  const box = localThreadBox();
  const { text } = commands(box);
  const waiting = await text("start", "t", "RUN", "--backend", "claude", "--wait");
  expect(waiting.exitCode).toBe(4);
  const [, id] = /touch made.txt\n {2}superbrain thread answer (r_\w+) accept/.exec(waiting.stderr);
  expect(await text("answer", id, "yes")).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("accept, decline"),
  });
  expect((await text("answer", id, "accept")).stdout).toBe("Accepted: Bash: touch made.txt");
  await box.wait("t");

  await box.ask("t", "ASK");
  expect((await text("status")).stdout).toContain("Which colour? (Red | Green)");
  await text("answer", "t", "Neither, really");
  expect((await box.wait("t")).turn.text).toBe("reply: Neither, really");
  expect(await text("send", "t", "FAIL 500 oops", "--wait")).toMatchObject({ exitCode: 1, stdout: "" });
});

test("output is compact unless asked to be whole, and stays text", async () => {
  const box = localThreadBox();
  const { text, json } = commands(box);
  const answer = `\u001b[2J${"word ".repeat(3000)}end`;
  box.script("codex", { answer });
  await box.start("t", "codex", "go");
  const { turn } = await box.wait("t");

  const compact = await text("read", "t");
  expect(compact.stdout.length).toBeLessThan(2000);
  expect(compact.stdout).toContain(`--turn ${turn.id} --full`);
  expect(compact.stdout).not.toContain("\u001b");
  expect((await json("status", "t")).turn.truncated).toBe(true);
  expect((await json("read", "t", "--turn", turn.id, "--full")).turns).toMatchObject([{ text: answer }]);

  rmSync(join(box.state, "runs", turn.id), { recursive: true });
  expect(box.status("t").status).toBe("unknown");
});

test("a name that fits several threads, or none, is an error", async () => {
  const box = localThreadBox();
  const { json } = commands(box);
  const first = await box.start("review", "codex");
  const second = await box.start("review", "claude");
  expect(second.warnings).toEqual([expect.stringContaining(second.thread.id)]);
  expect((await json("send", "review", "hi")).error).toMatchObject({
    code: "ambiguous",
    message: expect.stringContaining(first.thread.id),
  });
  expect((await json("status", "reveiw")).error).toMatchObject({ code: "not_found", hint: 'Did you mean "review"?' });
  expect(box.status({ name: "review", backend: "claude" }).id).toBe(second.thread.id);
});

test("the next command is suggested by name, unless that is ambiguous or needs quotes", async () => {
  const box = localThreadBox();
  const next = async (name, backend) =>
    (await box.run(["thread", "start", name, "--backend", backend])).stdout.split("Next: ")[1];
  expect(await next("review", "codex")).toBe('superbrain thread send review "prompt"');
  expect(await next("review", "claude")).toMatch(/send th_\w+ /);
  expect(await next("two words", "codex")).toMatch(/send th_\w+ /);
});

test("superbrain cancel stops a turn by the id of its run", async () => {
  const box = localThreadBox();
  const { turn_id } = await box.start("t", "codex", "HOLD never");
  expect((await box.run(["cancel", turn_id])).exitCode).toBe(0);
  expect(box.status("t").status).toBe("cancelled");
});

test("a seat cannot start threads", async () => {
  const box = threadBox();
  const { json } = await box.json(["thread", "start", "t", "hi"], { env: { SUPERBRAIN_SEAT: "1" } });
  expect(json.error.code).toBe("refused");
});
