import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { calling, inTurn, rig } from "./rig.js";

const READING = ["Read", "Glob", "Grep", "TodoWrite", "Agent"];
const WRITING = [...READING, "Write", "Edit", "NotebookEdit"];
const write = ["Write", { file_path: "a.txt", content: "x" }];
const block = () => ({ block: "Not today" });

test.each([
  [{}, READING],
  [{ policy: "workspace-write" }, WRITING],
  [{ policy: "full-access" }, [...WRITING, "Bash"]],
  [{ allowTools: ["Bash", "Web*"] }, [...READING, "Bash", "WebFetch"]],
  [{ policy: "workspace-write", denyTools: ["*Edit", "Write"], allowTools: ["Write"] }, READING],
  [{ denyTools: ["*"], allowTools: ["Read"] }, ["Read"]],
])("%j offers its tools and no others", async (options, tools) => {
  const { agent, service } = await rig();
  await agent(options).run("Go.");
  expect(service.requests[0].tools.toSorted()).toEqual(tools.toSorted());
});

test("a forced write fails by default, for a sub-agent too", async () => {
  const { agent, box, service } = await rig(inTurn(calling(write, ["Agent", { prompt: "Write." }]), calling(write)));
  expect((await agent().run("Go.")).ok).toBe(true);
  expect(service.requests[2].toolResults[0].text).toContain("Write is not available");
  expect(existsSync(join(box.project, "a.txt"))).toBe(false);
});

test.each([
  [true, "Created a.txt"],
  [false, "The user did not allow this call."],
  [undefined, "The user did not allow this call."],
  ["Try b.txt", "Try b.txt"],
])("canUseTool answers %s", async (answer, told) => {
  const { box, use } = await rig();
  expect(await use([write], { policy: "workspace-write", canUseTool: async () => answer })).toEqual([told]);
  expect(existsSync(join(box.project, "a.txt"))).toBe(answer === true);
});

describe("hooks", () => {
  test("fire in order", async () => {
    const calls = calling(write, ["Read", { file_path: "gone" }], ["Bash"], ["Agent", { prompt: "Help." }]);
    const { agent } = await rig(inTurn(calls));
    const fired = [];
    const expected = [
      ["SessionStart", "UserPromptSubmit"],
      ["PreToolUse Write", "PermissionRequest Write", "PostToolUse Write"],
      ["PreToolUse Read", "PostToolUseFailure Read", "PermissionDenied Bash"],
      ["PreToolUse Agent", "PermissionRequest Agent", "SubagentStart", "SubagentStop", "PostToolUse Agent"],
      ["Stop", "SessionEnd"],
    ].flat();
    const names = expected.map((entry) => entry.split(" ")[0]);
    const hooks = Object.fromEntries(
      names.map((name) => [name, ({ tool }) => void fired.push(tool ? `${name} ${tool}` : name)]),
    );
    await agent({ policy: "workspace-write", hooks }).run("Go.");
    expect(fired).toEqual(expected);
  });

  test.each(["SessionStart", "UserPromptSubmit"])("%s blocks the run before any call", async (hook) => {
    const { agent, service } = await rig();
    expect(await agent({ hooks: { [hook]: block } }).run("Go.")).toMatchObject({ ok: false, stop_reason: "blocked" });
    expect(service.requests).toEqual([]);
  });

  test.each([
    ["PreToolUse", write, false],
    ["PermissionRequest", write, false],
    ["PostToolUse", write, true],
    ["PostToolUseFailure", ["Read", { file_path: "gone" }], false],
    ["SubagentStart", ["Agent", { prompt: "Help." }], false],
    ["SubagentStop", ["Agent", { prompt: "Help." }], false],
  ])("%s gives the model its reason in place of a result", async (hook, call, written) => {
    const { box, use } = await rig();
    expect(await use([call], { policy: "workspace-write", hooks: { [hook]: block } })).toEqual(["Not today"]);
    expect(existsSync(join(box.project, "a.txt"))).toBe(written);
  });

  test("Stop sends the model back to work", async () => {
    const { agent, service } = await rig(inTurn("Too soon."));
    const Stop = ({ text }) => (text === "Done." ? undefined : block());
    expect((await agent({ hooks: { Stop } }).run("Go.")).text).toBe("Done.");
    expect(service.requests[1].lastUserText).toBe("Not today");
  });

  test("one that throws ends the run, even in a sub-agent, and the call does not happen", async () => {
    const { agent, box } = await rig(inTurn(calling(["Agent", { prompt: "Write." }]), calling(write)));
    const PreToolUse = ({ subagent }) => (subagent ? Promise.reject(new Error("Oops")) : undefined);
    const { error } = await agent({ policy: "workspace-write", hooks: { PreToolUse } }).run("Go.");
    expect(error.message).toBe("The PreToolUse hook threw: Oops");
    expect(existsSync(join(box.project, "a.txt"))).toBe(false);
  });
});
