import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { isAlive, readProcessStat } from "../../src/process/identity.js";
import { plantPrivateSetup } from "./private-setup.js";
import { threadSandbox } from "./threads.js";
import { TOOLS } from "./tool-calls.js";

const BACKENDS = ["codex", "claude", "kimi", "gemini", "qwen", "opencode"] as const;

const outcome = ({ turn, error }) => ((error ?? turn.error) ? JSON.stringify(error ?? turn.error) : turn.text);

/** Codex runs a plain command in its sandbox, and asks only about one that is to leave it. */
function escalated(cmd: string) {
  const call = JSON.stringify({ cmd, sandbox_permissions: "require_escalated", justification: "It writes." });
  return { name: "functions.exec", input: `text(await tools.exec_command(${call}))` };
}

/** The programs that the owner has started in this folder. */
function programsOf(owner: number, cwd: string): number[] {
  const worksIn = (pid: number) => readFileSync(`/proc/${pid}/environ`, "latin1").includes(`PWD=${cwd}\0`);
  return readdirSync("/proc")
    .map(Number)
    .filter((pid) => readProcessStat(pid)?.parent === owner && worksIn(pid));
}

describe.each(BACKENDS)("a thread on the real %s", (backend) => {
  test("is started, steered, queued on and cancelled", async () => {
    const box = await threadSandbox();
    const first = box.hold();
    await box.thread("start", "t", "SAY_one", "--backend", backend, "--instructions", "Be SCRUPULOUS.");
    await first.reached();
    expect(box.service.requests.at(-1)!.raw).toContain("Be SCRUPULOUS.");
    await box.thread("steer", "t", "SAY_two", "--interrupt");
    expect(outcome(await box.thread("wait", "t"))).toBe("SAY_one SAY_two");

    const second = box.hold();
    await box.thread("send", "t", "Think long.");
    await second.reached();
    await box.thread("queue", "t", "SAY_three");
    await box.thread("queue", "t", "SAY_four");
    await box.thread("cancel", "t");
    expect(outcome(await box.thread("wait", "t"))).toBe("SAY_one SAY_two SAY_three SAY_four");
    const { turns } = await box.thread("read", "t");
    expect(turns.map(({ status }) => status)).toEqual(["completed", "cancelled", "completed", "completed"]);

    box.service.respond = () => ({ status: 400, message: "The model objects." });
    expect((await box.thread("send", "t", "Again.", "--wait")).turn).toMatchObject({
      status: "failed",
      error: { message: expect.stringContaining("The model objects.") },
    });
  });

  test("asks before it writes, even for a user who has waived approvals", async () => {
    const box = await threadSandbox();
    plantPrivateSetup(box);
    // No option of Codex's app-server sets its user's allow rules aside; docs/threads.md says so.
    box.write(".codex/rules/default.rules", "");
    await box.run("git", ["init"]);
    const made = join(box.project, "made.txt");
    await box.thread("start", "t", "--backend", backend);

    for (const [call, decision] of [
      [TOOLS[backend].write(made), "decline"],
      [backend === "codex" ? escalated(`touch ${made}`) : TOOLS[backend].run(`touch ${made}`), "decline"],
      [TOOLS[backend].write(made), "accept"],
    ] as const) {
      expect(existsSync(made)).toBe(false);
      box.next({ toolCalls: [call] });
      const { status, requests } = await box.thread("send", "t", "Go.", "--wait");
      expect({ call, status, requests }).toMatchObject({
        status: "waiting",
        requests: [{ summary: expect.stringContaining("made.txt") }],
      });
      if (decision === "accept" && backend !== "kimi") {
        expect((await box.superbrain(["thread", "wait", "t"])).stderr).toContain("| +written");
      }
      await box.thread("answer", requests[0].id, decision);
      await box.thread("wait", "t");
    }
    expect(existsSync(made)).toBe(true);
  });

  test("resumes its conversation after kill -9 of its program, and of the owner", async () => {
    const box = await threadSandbox();
    expect(outcome(await box.thread("start", "t", "SAY_one", "--backend", backend, "--wait"))).toBe("SAY_one");
    const { owner } = await box.thread("status");

    for (const [victim, queued] of [
      [() => programsOf(owner.pid, box.project)[0]!, "SAY_two"],
      [() => owner.pid, "SAY_three"],
    ] as const) {
      const held = box.hold();
      await box.thread("send", "t", "Think long.");
      await held.reached();
      await box.thread("queue", "t", queued);
      const programs = programsOf(owner.pid, box.project);
      process.kill(victim(), "SIGKILL");
      expect(outcome(await box.thread("wait", "t"))).toMatch(new RegExp(`^SAY_one .*${queued}$`));
      await expect.poll(() => programs.filter(isAlive)).toEqual([]);
    }
    const { turns } = await box.thread("read", "t");
    expect(turns.map(({ status }) => status)).toEqual(["completed", "failed", "completed", "failed", "completed"]);
    expect(turns.at(-1).text).toBe("SAY_one SAY_two SAY_three");
  });
});

describe.each(["codex", "claude"] as const)("the real %s", (backend) => {
  test("takes corrections without an interrupt", async () => {
    const box = await threadSandbox();
    const held = box.hold();
    await box.thread("start", "t", "SAY_one", "--backend", backend);
    await held.reached();
    await box.thread("steer", "t", "SAY_two");
    await box.thread("steer", "t", "SAY_three");
    held.release();
    const thread = await box.thread("wait", "t");
    expect([outcome(thread), thread.turn_count]).toEqual(["SAY_one SAY_two SAY_three", 1]);
  });

  test("ends its command on a cancel and on an interrupting correction", async () => {
    const box = await threadSandbox();
    await box.thread("start", "t", "--backend", backend, "--sandbox", "full-access", "--approvals", "never");
    for (const stop of [["cancel"], ["steer", "SAY_stop", "--interrupt"]]) {
      const file = join(box.project, stop[0]);
      box.next({ toolCalls: [TOOLS[backend].run(`sh -c 'echo $$ > ${file}; sleep 600'`)] });
      await box.thread("send", "t", "Go.");
      await expect.poll(() => existsSync(file) && readFileSync(file, "utf8")).toMatch(/\d\n/);
      const pid = Number(readFileSync(file, "utf8"));
      expect(isAlive(pid)).toBe(true);
      await box.thread(stop[0], "t", ...stop.slice(1));
      await box.thread("wait", "t");
      await expect.poll(() => isAlive(pid), { timeout: 20_000 }).toBe(false);
    }
    expect(outcome(await box.thread("wait", "t"))).toBe("SAY_stop");
  });

  test("changes its model, effort and sandbox between turns", async () => {
    const box = await threadSandbox();
    const made = join(box.project, "made.txt");
    await box.thread("start", "t", "SAY_one", "--backend", backend, "--wait");
    const model = { codex: "gpt-5.5", claude: "sonnet" }[backend];
    const earlier = box.service.requests.length;
    const after = await box.thread("send", "t", "SAY_two", "--model", model, "--effort", "low", "--wait");
    expect(outcome(after)).toBe("SAY_one SAY_two");
    // The service bills 20 input tokens a request; the earlier turn's are not counted again.
    expect(after.turn.usage.input_tokens).toBe(20 * (box.service.requests.length - earlier));
    expect(box.service.requests.at(-1)!.model).toContain(model);
    expect(box.service.requests.at(-1)!.raw).toContain('"effort":"low"');

    const patch = { name: "apply_patch", input: `*** Begin Patch\n*** Add File: ${made}\n+written\n*** End Patch` };
    box.next({ toolCalls: [backend === "codex" ? patch : TOOLS.claude.write(made)] });
    expect((await box.thread("send", "t", "Go.", "--sandbox", "workspace-write", "--wait")).status).toBe("completed");
    expect(existsSync(made)).toBe(true);
  });

  test("puts a question to the user in plan mode", async () => {
    const box = await threadSandbox();
    const options = ["Red", "Green"].map((label) => ({ label, description: label }));
    const question = { header: "Colour", question: "Which colour?", options };
    const model = { codex: "gpt-5.5", claude: "opus" }[backend];
    const call =
      backend === "codex"
        ? { name: "request_user_input", input: { questions: [{ id: "colour", ...question }] } }
        : { name: "AskUserQuestion", input: { questions: [{ ...question, multiSelect: false }] } };
    box.next({ toolCalls: [call] });
    const { requests } = await box.thread("start", "t", "Plan it.", "--model", model, "--plan", "--wait");
    expect(requests).toMatchObject([{ kind: "question", questions: [{ options: ["Red", "Green"] }] }]);
    await box.thread("answer", "t", "SAY_teal");
    expect(outcome(await box.thread("wait", "t"))).toBe("SAY_teal");
  });
});

test.each(["unix://", "ws://127.0.0.1:47651"])(
  "a codex app-server on %s holds a thread through our crash",
  async (endpoint) => {
    const box = await threadSandbox();
    void box.run("codex", ["app-server", "--listen", endpoint]);
    await box.thread("start", "t", "--endpoint", endpoint);
    await expect.poll(async () => outcome(await box.thread("send", "t", "SAY_one", "--wait"))).toBe("SAY_one");

    const held = box.hold();
    await box.thread("send", "t", "Think long.");
    await held.reached();
    const orphaned = box.service.requests.at(-1)!;
    process.kill((await box.thread("status")).owner.pid, "SIGKILL");
    expect(outcome(await box.thread("send", "t", "SAY_two", "--wait"))).toBe("SAY_one SAY_two");
    await expect.poll(() => orphaned.abandoned).toBe(true);
  },
);

test.each(BACKENDS.filter((backend) => backend !== "opencode"))(
  "an answer that breaks off is a failure on %s",
  async (backend) => {
    const box = await threadSandbox();
    Object.assign(box.env, { KIMI_LOOP_MAX_ATTEMPTS_PER_STEP: "1", CLAUDE_CODE_MAX_RETRIES: "0" });
    box.service.respond = () => ({ text: "Half an ans", end: "drop" });
    expect((await box.thread("start", "t", "Go.", "--backend", backend, "--wait")).status).toBe("failed");
  },
);

test("a read-only claude reads the folder and its CLAUDE.md unasked, and runs none of its hooks", async () => {
  const box = await threadSandbox();
  const hooks = { SessionStart: [{ hooks: [{ type: "command", command: "touch hooked.txt" }] }] };
  box.write(join(box.project, ".claude/settings.json"), { hooks });
  box.write(join(box.project, "CLAUDE.md"), "SAY_conventions");
  box.write(join(box.project, "page.txt"), "SAY_found");
  box.next({ toolCalls: [{ name: "Grep", input: { pattern: "found", output_mode: "content" } }] });

  expect(outcome(await box.thread("start", "t", "Go.", "--backend", "claude", "--wait"))).toContain("SAY_found");
  expect(box.service.requests[0]!.raw).toContain("SAY_conventions");
  expect(existsSync(join(box.project, "hooked.txt"))).toBe(false);
});

test("a claude that may write in its folder edits there, and asks before any command or an edit elsewhere", async () => {
  const box = await threadSandbox();
  const kept = box.write(join(box.project, "dir/kept.txt"), "one\ntwo\n");
  const outside = box.write("notes.txt", "one\ntwo\n");
  const edit = (file_path) => ({ name: "Edit", input: { file_path, old_string: "two", new_string: "three" } });
  box.next(
    ...[TOOLS.claude.read(kept), edit(kept), TOOLS.claude.run("rm -r dir")].map((call) => ({ toolCalls: [call] })),
  );
  const { requests } = await box.thread(
    "start",
    "t",
    "Go.",
    "--model",
    "opus",
    "--sandbox",
    "workspace-write",
    "--wait",
  );
  expect(requests).toMatchObject([{ summary: "Bash: rm -r dir" }]);
  box.next({ toolCalls: [TOOLS.claude.read(outside)] }, { toolCalls: [edit(outside)] });
  for (const decision of ["decline", "accept"]) {
    await box.thread("answer", "t", decision);
    await box.thread("wait", "t");
  }
  expect((await box.superbrain(["thread", "wait", "t"])).stderr).toContain(`| @@ ${outside}\n  | -two\n  | +three`);
  expect([kept, outside].map((path) => readFileSync(path, "utf8"))).toEqual(["one\nthree\n", "one\ntwo\n"]);
});

test("qoderclicn, which needs an account, accepts its arguments and says that it has no login", async () => {
  const box = await threadSandbox();
  expect(outcome(await box.thread("start", "t", "Hello", "--backend", "qoderclicn", "--wait"))).toContain(
    "not_logged_in",
  );
});
