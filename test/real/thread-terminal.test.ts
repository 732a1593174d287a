// Every session here is one that the test starts, in its own throwaway home.
import { join } from "node:path";
import { execa } from "execa";
import { expect, onTestFinished, test } from "vitest";
import { consult, outcomes } from "./consult.js";
import { connectOurs } from "./super-agents.js";
import { heardIn, threadSandbox } from "./threads.js";
import { TOOLS } from "./tool-calls.js";

const ONCE = { claude: ["-p"], codex: ["exec", "--skip-git-repo-check"] };

test.each(["claude", "codex"] as const)(
  "a session of the real %s is listed, read, forked and seated",
  async (backend) => {
    const box = await threadSandbox();
    box.next({ toolCalls: [TOOLS[backend].run("echo hello")] });
    await box.run(backend, [...ONCE[backend], "Remember SAY_one"]);
    expect((await box.thread("list")).threads).toEqual([]);
    const { threads } = await box.thread("list", "--all");
    expect(threads).toMatchObject([
      { name: "Remember SAY_one", backend, origin: "terminal", cwd: box.project, status: "completed" },
    ]);
    const [{ id }] = threads;
    const original = [{ prompt: "Remember SAY_one", text: "SAY_one" }];
    expect((await box.thread("read", id.slice(0, 8))).turns).toMatchObject(original);
    expect((await box.thread("steer", id, "Go.")).error.hint).toContain("--fork");

    const earlier = box.service.requests.length;
    const copy = await box.thread(
      "start",
      "copy",
      "SAY_two",
      "--fork",
      id,
      "--instructions",
      "Be SCRUPULOUS.",
      "--wait",
    );
    expect(copy.turn).toMatchObject({
      text: "SAY_one SAY_two",
      usage: { input_tokens: 20 * (box.service.requests.length - earlier) },
    });
    expect(box.service.requests.at(-1)!.raw).toContain("Be SCRUPULOUS.");
    await box.thread("shutdown");
    const audit = await consult(box, [{ id: "expert", label: "Expert", kind: "thread", thread: "copy" }, backend]);
    expect(outcomes(audit).expert).toEqual(["SAY_one SAY_two", "SAY_one SAY_two"]);
    expect((await box.thread("read", id)).turns).toMatchObject(original);
    expect((await box.thread("list", "--all")).threads.map(({ name }) => name)).toEqual(["copy", "Remember SAY_one"]);

    // The conversation outlives its thread, under the name that Codex was given for it.
    await box.thread("remove", "copy");
    const left = await box.thread("status", copy.session_id);
    expect(left).toMatchObject({ origin: "terminal", ...(backend === "codex" && { name: "copy" }) });
    expect((await box.superbrain(["agent", "Look.", "--seat", backend])).exitCode).toBe(0);
    expect((await box.thread("list", "--all")).threads).toMatchObject([{ id }]);

    // Claude files a session under its folder, so a copy in another, as with --worktree, must still find it.
    box.write(join(box.project, "other", "a.txt"), "");
    const moved = await box.thread("start", "moved", "SAY_three", "--fork", id, "--cwd", "other", "--wait");
    expect(moved.turn).toMatchObject({ text: "SAY_one SAY_three" });
  },
);

test("a live claude is steered through its inbox, from the command and over MCP, and forked undisturbed", async () => {
  const box = await threadSandbox();
  const held = box.hold();
  const args = ["-p", "--input-format", "stream-json", "--output-format", "stream-json", "--verbose", "--name", "mine"];
  const claude = execa("claude", args, { cwd: box.project, env: box.env, extendEnv: false, reject: false });
  onTestFinished(async () => void (claude.kill() && (await claude)));
  claude.stdin.write(`${JSON.stringify({ type: "user", message: { role: "user", content: "SAY_one" } })}\n`);
  await held.reached();
  const { call } = await connectOurs(box, "--allow-write");
  await expect.poll(async () => (await call("active")).agents).toMatchObject([{ name: "mine", live: true }]);

  expect(await box.thread("steer", "mine", "SAY_two", "--interrupt")).toMatchObject({
    delivery: "inbox",
    confirmed: false,
  });
  await expect.poll(() => heardIn(box.service.requests.at(-1)!)).toBe("SAY_one SAY_two");
  await expect.poll(async () => (await box.thread("status", "mine")).turn.text).toBe("SAY_one SAY_two");
  const { threadId } = await call("resolve", { name: "mine" });
  await call("start", { name: "copy", fork: threadId, prompt: "SAY_aside" });
  expect((await box.thread("wait", "copy")).turn.text).toBe("SAY_one SAY_two SAY_aside");

  expect(await call("steer", { name: "mine", prompt: "SAY_three" })).toMatchObject({
    delivery: "inbox",
    confirmed: false,
  });
  await expect
    .poll(async () => (await box.thread("status", "mine")).turn)
    .toMatchObject({
      prompt: expect.stringContaining("SAY_three"),
      text: "SAY_one SAY_two SAY_three",
    });
});
