import {
  appendFileSync,
  cpSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { execa } from "execa";
import { describe, expect, test } from "vitest";
import { packagePath } from "../../src/base/package.js";
import { VERSION } from "../../src/base/version.js";
import { isAlive } from "../../src/process/identity.js";
import { answerRequest, cancelTurn, shutDownThreads, unqueueTurn } from "../../src/threads/client/control.js";
import { labelThread, reportTags } from "../../src/threads/client/labels.js";
import { listThreads, readThread, threadOwner } from "../../src/threads/client/reading.js";
import { sendToThread } from "../../src/threads/client/turns.js";
import { OwnerConnection } from "../../src/threads/connection.js";
import { addressesFor } from "../../src/threads/owner/address.js";
import { isNewer } from "../../src/threads/owner/owner.js";
import { readCard } from "../../src/threads/state/owner-card.js";
import { filesUnder } from "../support/sandbox.js";
import { localThreadBox } from "./local-owner.js";
import { threadBox } from "./thread-box.js";

const modeOf = (path) => statSync(path).mode & 0o777;
const statuses = (box, name) => readThread(name, {}, box.host).turns.map(({ status }) => status);

describe("the queue", () => {
  test("runs first in, first out, after a cancel too, without what was taken out", async () => {
    const box = localThreadBox();
    await box.start("t", "codex", "HOLD never");
    await box.reached("codex", "HOLD");
    await expect(box.send("t", "rude")).rejects.toMatchObject({ code: "busy" });
    const queued = [];
    for (const prompt of ["a", "b", "c", "d"]) queued.push(await box.send("t", prompt, { ifBusy: "queue" }));
    expect(queued.map(({ position }) => position)).toEqual([1, 2, 3, 4]);

    await unqueueTurn(undefined, queued[1].item.id, box.host);
    expect((await unqueueTurn("t", 2, box.host)).item.prompt).toBe("c");
    await expect(unqueueTurn("t", 3, box.host)).rejects.toMatchObject({ code: "not_found" });
    await cancelTurn("t", {}, box.host);
    expect((await box.wait("t")).turn.text).toBe("heard: HOLD never | a | d");
    expect(statuses(box, "t")).toEqual(["cancelled", "completed", "completed"]);
  });

  test("delivers each of many racing messages exactly once", async () => {
    const box = localThreadBox();
    await box.start("t", "codex");
    const sent = Array.from({ length: 24 }, (_, index) => `m${index}.`);
    await Promise.all(sent.map((prompt, index) => box.send("t", prompt, { ifBusy: ["queue", "steer"][index % 2] })));
    await box.wait("t");
    expect(
      box
        .prompts("codex")
        .join("")
        .match(/m\d+\./g)
        .sort(),
    ).toEqual(sent.sort());
  });
});

describe("a request", () => {
  test("is declined when nobody answers in time, or at once if nobody may be asked", async () => {
    const box = localThreadBox();
    await box.start("t", "claude", "RUN", { settings: { request_timeout_s: 0.2 } });
    await expect.poll(() => box.status("t").turn.text).toBe("decision: decline");
    const { turn } = await box.ask("t", "RUN", { settings: { approvals: "never", request_timeout_s: 3600 } });
    expect(turn.text).toBe("decision: decline");
    const [first] = readThread("t", { events: true }, box.host).turns;
    expect(first.events.find(({ type }) => type === "request_settled").outcome).toMatch(/^declined after 0.2 s/);
  });
});

describe("the owner", () => {
  test("is one process however many callers race to start it, and a name goes to one of them", async () => {
    const box = threadBox();
    const names = ["a", "b", "c", "same", "same", "same"];
    const results = await Promise.allSettled(names.map((name) => box.start(name, "codex", "HOLD go")));
    expect(results.filter(({ status }) => status === "rejected").map(({ reason }) => reason.code)).toEqual([
      "refused",
      "refused",
    ]);
    expect(readdirSync(join(box.state, "threads", "lock"))).toEqual(["owner.1"]);
    box.open("go");
    for (const name of ["a", "b", "c", "same"]) expect((await box.wait(name)).status).toBe("completed");
  });

  test("leaves names, history and queues intact when it is killed", async () => {
    const box = threadBox();
    await box.start("t", "codex", "one", { tags: ["kept"] });
    await box.wait("t");
    const [request] = (await box.ask("t", "RUN")).requests;
    await box.send("t", "queued", { ifBusy: "queue" });
    await box.kill();
    appendFileSync(join(box.state, "threads", "threads.jsonl"), '{"type":"turn_queued","thr');

    await expect.poll(box.survivors).toEqual([]);
    expect(box.status("t")).toMatchObject({
      status: "failed",
      tags: ["kept"],
      requests: [],
      queue: [{ prompt: "queued" }],
    });
    await expect(answerRequest(request.id, { decision: "accept" }, box.host)).rejects.toMatchObject({
      code: "not_found",
    });
    expect((await box.ask("t", "last")).turn.text).toBe("heard: one | RUN | queued | last");
    expect(statuses(box, "t")).toEqual(["completed", "failed", "completed", "completed"]);
  });

  test("outlives a program whose output cannot be read", async () => {
    const box = localThreadBox();
    await box.start("other", "codex", "HOLD go");
    await box.start("t", "claude", "NEST");
    expect((await box.wait("t")).turn.error.code).toBe("unparseable");
    box.open("go");
    expect((await box.wait("other")).status).toBe("completed");
  });

  test("ends a wait by dying", async () => {
    const box = threadBox();
    await box.start("t", "codex", "HOLD never");
    const waiting = box.wait("t");
    await box.kill();
    expect((await waiting).turn.error.message).toContain("died");
  });

  test("keeps a queue through a shutdown, for the next wait to run", async () => {
    const box = threadBox();
    await box.start("t", "claude", "HOLD never");
    await box.reached("claude", "HOLD");
    await box.send("t", "later", { ifBusy: "queue" });
    expect(await shutDownThreads(box.host)).toEqual({ stopped: true, cancelled: 1 });
    expect(threadOwner(box.host)).toBeUndefined();
    expect(box.status("t")).toMatchObject({ status: "cancelled", queue: [{ prompt: "later" }] });
    expect((await box.wait("t")).turn.text).toBe("heard: HOLD never | later");
  });

  test("masks an earlier caller's secret, which the program still holds", async () => {
    const box = localThreadBox();
    const secret = "first-callers-0wn-secret-value";
    box.env.MY_API_KEY = secret;
    await box.start("t", "codex", "hi");
    await box.wait("t");
    delete box.env.MY_API_KEY;
    expect((await box.ask("t", "ENV MY_API_KEY")).turn.text).toContain("[masked");
    expect(box.stored()).not.toContain(secret);
  });

  test("restarts the program after a failed turn, if the caller has changed the environment", async () => {
    const box = localThreadBox();
    box.env.GATEWAY = "wrong";
    await box.start("t", "codex", "FAIL 401 Unauthorized");
    await box.wait("t");
    await box.ask("t", "FAIL 401 Unauthorized");
    expect(box.pids("codex")).toHaveLength(1);
    box.env.GATEWAY = "right";
    expect((await box.ask("t", "ENV GATEWAY")).turn.text).toBe("right");
    box.env.GATEWAY = "another";
    expect((await box.ask("t", "ENV GATEWAY")).turn.text).toBe("right");
  });

  test("gives each thread its own caller's environment, and stores no secret", async () => {
    const box = threadBox();
    const secret = "first-callers-0wn-secret-value";
    const key = `sk-ant-api03-${"aB3dE6gH9j".repeat(9)}`;
    Object.assign(box.env, { MY_API_KEY: secret, PLAIN: "only-in-memory", CLAUDECODE: "1" });
    await box.start("first", "codex", "ENV MY_API_KEY");
    expect((await box.wait("first")).turn.text).toContain("[masked");
    expect((await box.send("first", `Use ${key}`)).warnings).toHaveLength(1);
    await box.wait("first");

    await box.start("second", "claude");
    await sendToThread("second", "hi", {}, { ...box.host, env: { ...box.env, MY_API_KEY: undefined, PLAIN: "other" } });
    await box.wait("second");
    const [[first], [second]] = [box.calls("codex"), box.calls("claude")];
    expect([first.env.MY_API_KEY, first.env.CLAUDECODE, first.cwd]).toEqual([secret, undefined, box.project]);
    expect([second.env.MY_API_KEY, second.env.PLAIN, second.env.CLAUDE_CODE_SAFE_MODE]).toEqual([
      undefined,
      "other",
      undefined,
    ]);
    for (const text of [secret, secret.slice(0, 12), key, "only-in-memory"]) expect(box.stored()).not.toContain(text);
    expect(box.prompts("codex").join()).not.toContain(key);
  });

  test.each([
    ["short", "state"],
    ["too long for a socket", "long-".repeat(30)],
  ])("is private in a state folder whose path is %s", async (_, folder) => {
    const box = threadBox();
    box.env.SUPERBRAIN_HOME = join(box.root, folder);
    await box.start("t", "codex", "one");
    expect((await box.wait("t")).status).toBe("completed");
    const card = readCard(box.host);
    expect([modeOf(card.address), modeOf(dirname(card.address))]).toEqual([0o600, 0o700]);
    expect(new Set(filesUnder(box.env.SUPERBRAIN_HOME).map(modeOf))).toEqual(new Set([0o600]));

    const stranger = new OwnerConnection(card);
    await expect(stranger.call("hello", { token: "guess", version: VERSION })).rejects.toThrow("token is wrong");
    await expect(stranger.call("shutdown", {})).rejects.toThrow("hello first");
    stranger.close();
    await shutDownThreads(box.host);
    expect(() => statSync(card.address)).toThrow("ENOENT");
  });

  test("listens on Windows at a pipe whose name cannot be guessed", () => {
    const host = { env: {}, cwd: "C:\\", platform: "win32" };
    const [first, second] = [...addressesFor(host), ...addressesFor(host)].map(({ path }) => path);
    expect(first).toMatch(/^\\\\\.\\pipe\\superbrain-[\da-f]{32}$/);
    expect(second).not.toBe(first);
  });

  test("exits when idle, but not while a turn runs", async () => {
    const box = threadBox();
    box.env.SUPERBRAIN_THREAD_IDLE_S = "0.2";
    await box.start("busy", "codex", "HOLD go");
    await box.start("done", "claude", "one");
    await box.wait("done");
    await expect.poll(() => isAlive(box.pids("claude")[0])).toBe(false);
    const { pid } = threadOwner(box.host);
    box.open("go");
    await expect.poll(() => isAlive(pid)).toBe(false);
    expect([box.status("busy").status, box.survivors()]).toEqual(["completed", []]);
  });

  test("exits when its state folder is deleted", async () => {
    const box = threadBox();
    await box.start("t", "codex", "HOLD never");
    await box.reached("codex", "HOLD");
    const { pid } = threadOwner(box.host);
    rmSync(box.state, { recursive: true });
    await expect.poll(() => [pid, ...box.pids("codex")].filter(isAlive)).toEqual([]);
  });

  test("gives way to a newer version once its turns have ended", async () => {
    const box = threadBox();
    const newer = join(box.root, "newer");
    const filter = (path) => !path.endsWith(".map") && path !== packagePath("dist", "cache");
    for (const part of ["bin", "dist", "seats", "package.json"])
      cpSync(packagePath(part), join(newer, part), { recursive: true, filter });
    symlinkSync(packagePath("node_modules"), join(newer, "node_modules"));
    for (const file of filesUnder(join(newer, "dist")).filter((path) => /\.c?js$/.test(path))) {
      writeFileSync(file, readFileSync(file, "utf8").replace(new RegExp(`version: ?"${VERSION}"`), 'version:"99.0.0"'));
    }
    const runNewer = (...args) =>
      execa(process.execPath, [join(newer, "bin", "superbrain.js"), "thread", ...args], {
        env: box.env,
        extendEnv: false,
      });

    await box.start("t", "codex", "HOLD go");
    const old = threadOwner(box.host);
    await runNewer("queue", "t", "two");
    expect(threadOwner(box.host)).toEqual(old);
    box.open("go");
    await expect.poll(() => isAlive(old.pid)).toBe(false);
    expect((await runNewer("send", "t", "three", "--wait")).stdout).toBe("heard: HOLD go | two | three");
    await box.ask("t", "from the older client");
    expect(threadOwner(box.host).version).toBe("99.0.0");
  });

  test.each([
    ["0.10.0", "0.9.0", true],
    ["1.0.0", "1.0.0-rc.1", true],
    ["1.0.0-rc.1", "1.0.0", false],
    ["1.0.0", "1.0.0", false],
  ])("takes %s against %s as newer: %s", (version, than, expected) => {
    expect(isNewer(version, than)).toBe(expected);
  });
});

describe("the threads' journal", () => {
  test("keeps names, tags and favourites across owners", async () => {
    const box = localThreadBox();
    await box.start("t", "codex");
    await box.start("other", "codex");
    await labelThread("t", { name: "renamed", tags: ["b", "a", "b"], favorite: true }, box.host);
    await expect(labelThread("other", { name: "renamed" }, box.host)).rejects.toMatchObject({ code: "refused" });
    await reportTags({ project: ".", path: "report.md", tags: ["c"] }, box.host);
    await shutDownThreads(box.host);

    expect(listThreads({ favorite: true, tag: "a" }, box.host)).toMatchObject([{ name: "renamed", tags: ["b", "a"] }]);
    expect((await reportTags({ project: box.project, path: "report.md" }, box.host)).tags).toEqual(["c"]);
  });

  test("is left alone if a later version wrote it", async () => {
    const box = threadBox();
    const path = box.write(join(box.state, "threads", "threads.jsonl"), '{"type":"format","version":2}\n');
    await expect(box.start("t", "codex")).rejects.toThrow("format 2");
    expect(() => listThreads({}, box.host)).toThrow("format 2");
    expect(readFileSync(path, "utf8")).toBe('{"type":"format","version":2}\n');
  });
});
