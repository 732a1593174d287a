import { once } from "node:events";
import { join } from "node:path";
import { execa } from "execa";
import { describe, expect, test } from "vitest";
import { answerRequest, cancelTurn } from "../../src/threads/client/control.js";
import { readThread } from "../../src/threads/client/reading.js";
import { localThreadBox } from "./local-owner.js";
import { BACKENDS } from "./thread-box.js";

describe.each(BACKENDS)("a thread on %s", (backend) => {
  test("keeps its conversation in one process, and resumes it in the next", async () => {
    const box = localThreadBox();
    await box.start("t", backend);
    expect(box.status("t").status).toBe("idle");
    await box.ask("t", "one");
    expect((await box.ask("t", "two")).turn.text).toBe("heard: one | two");
    expect(box.pids(backend)).toHaveLength(1);

    await box.restartOwner();
    expect(box.survivors()).toEqual([]);
    expect((await box.ask("t", "three")).turn).toMatchObject({ status: "completed", text: "heard: one | two | three" });
  });

  test("takes an interrupting correction within the same turn", async () => {
    const box = localThreadBox();
    const { turn_id } = await box.start("t", backend, "HOLD never");
    await box.reached(backend, "HOLD");
    expect(await box.send("t", "instead", { ifBusy: "interrupt" })).toMatchObject({ delivery: "steered", turn_id });
    expect(await box.wait("t")).toMatchObject({ turn_count: 1, turn: { text: "heard: HOLD never | instead" } });
  });

  test("keeps what a cancelled turn wrote, and goes on afterwards", async () => {
    const box = localThreadBox();
    await box.start("t", backend, "HOLD never");
    await expect.poll(() => box.status("t").turn.text).toBe("working\n");
    await cancelTurn("t", {}, box.host);
    expect(box.status("t")).toMatchObject({ status: "cancelled", turn: { text: "working" } });
    await expect(cancelTurn("t", {}, box.host)).rejects.toMatchObject({ code: "refused" });
    expect((await box.ask("t", "next")).turn.text).toBe("heard: HOLD never | next");
  });

  test("waits for the user's decision on each approval and question", async () => {
    const box = localThreadBox();
    await box.start("t", backend);
    for (const decision of ["decline", "accept"]) {
      const { status, requests } = await box.ask("t", "RUN");
      expect(status).toBe("waiting");
      expect(requests).toMatchObject([{ kind: "approval", summary: expect.stringContaining("touch made.txt") }]);
      await answerRequest(requests[0].id, { decision }, box.host);
      expect((await box.wait("t")).turn.text).toBe(`decision: ${decision}`);
    }

    const [{ id, questions }] = (await box.ask("t", "ASK")).requests;
    expect(questions).toMatchObject([{ question: "Which colour?", options: ["Red", "Green"] }]);
    await expect(answerRequest(id, { decision: "accept" }, box.host)).rejects.toThrow("is a question");
    await answerRequest(id, { answers: { [questions[0].id]: ["Green"] } }, box.host);
    expect((await box.wait("t")).turn.text).toBe("reply: Green");

    await answerRequest((await box.ask("t", "RUN")).requests[0].id, { decision: "cancel" }, box.host);
    expect(box.status("t").status).toBe("cancelled");
  });

  test("reports a failure in the vendor's words, and survives the death of its program", async () => {
    const box = localThreadBox();
    await box.start("t", backend);
    const { error } = (await box.ask("t", "FAIL You have hit your usage limit")).turn;
    expect(error).toMatchObject({ code: "rate_limited", message: expect.stringContaining("usage limit") });
    expect(error.hint).not.toContain("resume");

    const [request] = (await box.ask("t", "RUN")).requests;
    await box.send("t", "queued", { ifBusy: "queue" });
    await box.kill(box.pids(backend)[0]);
    await expect.poll(() => box.status("t").turn.text).toMatch(/^heard: FAIL .* \| RUN \| queued$/);
    expect(readThread("t", {}, box.host).turns[1]).toMatchObject({
      status: "failed",
      error: { message: "It was ended by SIGKILL." },
    });
    await expect(answerRequest(request.id, { decision: "accept" }, box.host)).rejects.toMatchObject({
      code: "not_found",
    });
  });

  test("starts afresh only if no answer would be forgotten", async () => {
    const box = localThreadBox();
    box.script(backend, { forgetful: true });
    await box.start("t", backend);
    await box.ask("t", "FAIL early");
    await box.restartOwner();
    expect((await box.ask("t", "one")).turn.text).toBe("heard: one");
    await box.restartOwner();
    expect((await box.ask("t", "two")).turn).toMatchObject({
      status: "failed",
      error: { message: expect.stringMatching(/found/) },
    });
  });

  test("loses no piece of a long answer", async () => {
    const box = localThreadBox();
    await box.start("t", backend, "LINES 3000");
    const { turn } = await box.wait("t");
    expect(turn.text.match(/line \d+/g)).toEqual(Array.from({ length: 3000 }, (_, index) => `line ${index}`));
  });
});

describe("steering without an interrupt", () => {
  test.each(["codex", "claude"])("joins the running turn on %s, whose spending is summed", async (backend) => {
    const box = localThreadBox();
    await box.start("t", backend);
    await box.ask("t", "one");
    await box.send("t", "HOLD a");
    await box.reached(backend, "HOLD");
    await box.send("t", "also", { ifBusy: "steer" });
    box.open("a");
    const { turn, turn_count } = await box.wait("t");
    expect(turn_count).toBe(2);
    expect(turn).toMatchObject({ text: "heard: one | HOLD a | also", usage: { input_tokens: 40, output_tokens: 14 } });
    expect(turn.cost_usd).toBe(backend === "claude" ? 0.5 : undefined);
  });

  test("is a clear error over ACP", async () => {
    const box = localThreadBox();
    await box.start("t", "kimi", "HOLD never");
    const refusal = { code: "unsupported", hint: expect.stringContaining("--interrupt") };
    await expect(box.send("t", "also", { ifBusy: "steer" })).rejects.toMatchObject(refusal);
  });

  test("does not outlive a cancel in Claude's own queue", async () => {
    const box = localThreadBox();
    await box.start("t", "claude", "HOLD never");
    await box.reached("claude", "HOLD");
    await box.send("t", "HOLD again", { ifBusy: "steer" });
    await cancelTurn("t", {}, box.host);
    expect((await box.ask("t", "next")).turn.text).toBe("heard: HOLD never | HOLD again | next");
    expect(box.pids("claude")).toHaveLength(1);
  });
});

test("a program that ignores an interrupt is ended, and the correction still arrives", async () => {
  const box = localThreadBox();
  await box.start("t", "codex", "DEAF");
  await box.reached("codex", "DEAF");
  await box.send("t", "instead", { ifBusy: "interrupt" });
  expect((await box.wait("t")).turn.text).toBe("heard: DEAF | instead");
  expect(box.survivors()).toEqual([box.pids("codex")[1]]);
});

describe("settings", () => {
  test("are read-only at first on every backend, and a change resumes the conversation", async () => {
    const box = localThreadBox();
    for (const backend of BACKENDS) {
      await box.start(backend, backend, "one", { settings: { instructions: "Be brief {model}." } });
      await box.wait(backend);
      await box.ask(backend, "two", { settings: { sandbox: "danger-full-access" } });
      expect(new Set(box.calls(backend).map(({ session }) => session)).size).toBe(1);
    }
    expect(box.calls("codex").map(({ opened }) => opened)).toMatchObject([
      {
        sandbox: "read-only",
        approvalPolicy: "on-request",
        developerInstructions: "Be brief {model}.",
        cwd: box.project,
      },
      { sandbox: "danger-full-access" },
    ]);
    const modeOf = ({ args }) => args[args.indexOf("--permission-mode") + 1];
    expect(box.calls("claude").map(modeOf)).toEqual(["default", "bypassPermissions"]);
    expect(box.calls("claude")[0].opened.appendSystemPrompt).toBe("Be brief {model}.");
    expect(box.calls("kimi").map(({ opened }) => opened.mode)).toEqual(["default", "yolo"]);
    expect(box.prompts("kimi")).toEqual([expect.stringMatching(/Be brief \{model\}\.\n\none$/), "two"]);
  });

  test("choose an ACP agent's model among those that it offers", async () => {
    const box = localThreadBox();
    await box.start("t", "kimi");
    await box.ask("t", "one", { settings: { model: "large" } });
    expect(box.calls("kimi")[0].opened.model).toBe("large");
    expect((await box.ask("t", "two", { settings: { model: "huge" } })).turn.error.hint).toBe("Choose small or large.");
    expect(box.prompts("kimi")).toEqual(["one"]);
  });
});

test.each(["unix", "ws"])("a running codex app-server is reached over %s, and missed clearly", async (scheme) => {
  const box = localThreadBox();
  const wanted = scheme === "unix" ? `unix://${join(box.root, "codex.sock")}` : "ws://127.0.0.1:0";
  const server = execa(join(box.bin, "codex"), ["app-server", "--listen", wanted], {
    env: box.env,
    extendEnv: false,
    cwd: box.project,
    reject: false,
  });
  const endpoint = String((await once(server.stderr, "data"))[0]).trim();
  await box.start("t", undefined, "one", { endpoint });
  expect((await box.wait("t")).turn.text).toBe("heard: one");
  expect(box.pids("codex")).toEqual([server.pid]);

  await box.kill(server.pid);
  expect((await box.ask("t", "two")).turn.error).toMatchObject({
    code: "network",
    hint: expect.stringContaining(endpoint),
  });
});

test("any configured program that speaks ACP is a backend", async () => {
  const box = localThreadBox();
  const fields = { executable: join(box.bin, "kimi"), acp_args: ["--serve"], env: { OWN: "setting" } };
  box.config(["claude", box.seat("mine", {}, fields)], { models: { "larg*": "mine" } });
  const { warnings } = await box.start("t", undefined, "ENV OWN", { settings: { model: "large" } });
  expect(warnings).toEqual([expect.stringContaining("only as far as it asks")]);
  expect(await box.wait("t")).toMatchObject({ backend: "mine", turn: { text: "setting" } });
  expect(box.calls("kimi")[0].args).toEqual(["--serve"]);
});
