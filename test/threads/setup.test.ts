import { expect, test } from "vitest";
import { listThreads } from "../../src/threads/client/reading.js";
import { removeThread } from "../../src/threads/client/removal.js";
import { localThreadBox } from "./local-owner.js";
import { threadBox } from "./thread-box.js";

const KEY = `sk-ant-api03-${"Zx9Qw7Lm2Kp4".repeat(4)}`;

test("a thread with no name is called by its prompt, gets its files masked, and is removed", async () => {
  const box = localThreadBox();
  box.write("notes.txt", `key: ${KEY}\nHOLD a`);
  const { json, stderr } = await box.json(["thread", "start", "--prompt", "- Read  this", "-f", "notes.txt"]);
  expect(json).toMatchObject({ name: "Read this", title: "- Read this" });
  expect(stderr).toContain("Masked in notes.txt");
  await box.reached("codex", "FILE notes.txt");
  expect(box.prompts("codex").join() + box.stored()).not.toContain(KEY);

  await box.send(json.id, "Later", { ifBusy: "queue" });
  await expect(removeThread(json.id, {}, box.host)).rejects.toMatchObject({ code: "busy" });
  expect((await box.run(["thread", "remove", "Read this", "--force"])).exitCode).toBe(0);
  expect([listThreads({}, box.host), box.survivors(), box.prompts("codex").length]).toEqual([[], [], 1]);
});

test("a setup that cannot work is refused before a thread is made", async () => {
  const box = threadBox();
  box.write("bad.toml", `a = 1\nkey = ${KEY}`);
  box.write("list.json", []);
  for (const [backend, options, words] of [
    ["claude", { cliArgs: ["--permission-mode=bypassPermissions"] }, "--permission-mode cannot be passed"],
    ["kimi", { cliArgs: ["--yolo"] }, "--yolo cannot be passed"],
    ["codex", { cliArgs: ["-c", `key=${KEY}`] }, "hold a secret"],
    ["codex", { cliArgs: ["-c", "a=1"], endpoint: "unix://" }, "takes no arguments"],
    ["codex", { settingsFile: "bad.toml" }, /bad\.toml:2: this is not valid TOML\.$/],
    ["claude", { settingsFile: "list.json" }, "list.json:1"],
    ["claude", { settingsFile: "none.json" }, "no such file"],
    ["kimi", { settingsFile: "list.json" }, "takes no settings file"],
    ["codex", { files: ["none.txt"] }, "does not exist"],
    ["codex", { worktree: true }, "No worktree can be made"],
    ["codex", { fork: "0123abcd" }, "No session"],
  ])
    await expect(box.start("t", backend, "Go", options)).rejects.toThrow(words);
  expect(listThreads({}, box.host)).toEqual([]);
});

test("a turn that may write is warned of another in the same folder, while that one runs", async () => {
  const box = localThreadBox();
  box.write("app/main.txt", "");
  const settings = { sandbox: "workspace-write" };
  const first = await box.start("one", "codex", "HOLD a", { settings });
  expect((await box.start("reader", "codex", "Go")).warnings).toEqual([]);
  const { warnings } = await box.start("two", "codex", "Go", { settings, cwd: "app" });
  expect([first.warnings, warnings]).toEqual([[], [expect.stringContaining(first.turn_id)]]);
  box.open("a");
  await Promise.all([box.wait("one"), box.wait("two")]);
  await expect.poll(async () => (await box.send("two", "Again", { ifBusy: "steer" })).warnings).toEqual([]);
});

test("a thread that starts without the repository's config says so", async () => {
  const box = threadBox();
  box.write(".git/HEAD", "");
  box.write(".superbrain/config.json", { seats: ["claude", "codex"] });
  expect((await box.start("work", "codex")).warnings).toEqual([expect.stringContaining("superbrain trust")]);
});
