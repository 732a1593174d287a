import { symlinkSync } from "node:fs";
import { join, parse } from "node:path";
import { expect, test } from "vitest";
import { sandbox } from "../support/sandbox.js";
import { connect } from "./client.js";

const question = "Which store?";

test("every tool has both schemas and annotations, and those that spend quota are explicit-only", async () => {
  const { tools, client } = await connect(sandbox());
  expect(
    tools
      .map(({ name }) => name.replace("superbrain_", ""))
      .sort()
      .join(" "),
  ).toBe("cancel consult doctor follow_up history resume review show verdict wait");
  for (const { inputSchema, outputSchema, annotations, description } of tools) {
    expect(inputSchema).toMatchObject({ type: "object", additionalProperties: false });
    expect(JSON.stringify(inputSchema)).not.toMatch(/"enum":\[("[^"]*",)*[^"]/);
    expect(outputSchema.properties).not.toEqual({});
    expect(annotations.readOnlyHint).toBeTypeOf("boolean");
    expect(description.startsWith("Use only when the user asks")).toBe(annotations.openWorldHint);
  }
  expect(tools[0].inputSchema).toMatchObject({ required: ["question"], properties: { wait_s: { default: 45 } } });
  expect(client.getInstructions()).toContain("only when the user asks");
});

test("bad arguments get a tool error with the correction, and nothing is sent", async () => {
  const box = sandbox();
  box.table({ ann: {}, bob: {} });
  box.write("../outside.txt", "private");
  symlinkSync("../outside.txt", join(box.project, "link.txt"));
  const { call } = await connect(box);
  const cases = [
    [{ question: undefined }, /question is missing.\nAdd it/],
    [{ file: ["a.ts"] }, /Did you mean "files"/],
    [{ wait_s: "10" }, /wait_s is not valid.\nGive a number/],
    [{ baseline: { path: "../outside.txt" } }, /baseline is not valid.\nGive text/],
    [{ config: "mine.json" }, /config is not a known field/],
    [{ workspace: ".." }, /workspace is not a known field/],
    [{ seats: ["ann", { executable: "node" }] }, /seats\[1\] is not valid/],
    [{ seats: ["ann", process.execPath] }, /no preset or configured seat.\nUse one of: ann, bob/],
    [{ seats: ["ann", "claude:--help"] }, /no leading dash/],
    [{ files: ["../outside.txt"] }, /outside the root folder/],
    [{ files: ["link.txt"] }, /outside the root folder/],
    [{ files: ["-"] }, /Standard input is empty/],
  ];
  for (const [input, error] of cases) {
    expect(await call("consult", { question, ...input })).toMatchObject({
      isError: true,
      text: expect.stringMatching(error),
    });
  }
  expect(await call("wait", { id: "../x" })).toMatchObject({
    isError: true,
    text: expect.stringMatching(/^not_found/),
  });
  await expect(call("ask")).rejects.toThrow("Use one of: superbrain_consult");
  expect(box.runIds()).toEqual([]);
});

test("--root is where files start and end, and other paths keep their meaning", async () => {
  const box = sandbox();
  box.table({ ann: {}, bob: {} });
  delete box.env.SUPERBRAIN_CONFIG;
  box.env.SUPERBRAIN_HOME = "state";
  box.write("a.txt", "inside");
  const { call } = await connect(box, ["--root", "project", "--config", "config.json"], box.root);
  expect((await call("consult", { question, files: ["../config.json"] })).text).toContain("outside the root folder");
  await call("consult", { question, files: ["a.txt"], rounds: 1 });
  expect(box.audit()).toMatchObject({ status: "complete", files: [{ path: "a.txt" }] });
  expect(await box.run(["mcp", "--root", "nowhere"])).toMatchObject({ exitCode: 2, stdout: "" });
});

test("a server that was started at the top of the disk sends no files", async () => {
  const box = sandbox();
  box.table({ ann: {}, bob: {} });
  const { call } = await connect(box, [], parse(box.root).root);
  expect((await call("consult", { question, files: [box.write("a.txt", "a")] })).text).toMatch(/^refused.*\n.*--root/);
});

test("a follow-up does not inherit a workspace outside the root", async () => {
  const box = sandbox();
  box.install("claude", { format: "claude-json" });
  const seats = ["--seat", "claude:opus", "--seat", "claude:sonnet"];
  await box.run(["consult", question, ...seats, "--rounds", "1", "--workspace", box.home]);
  const { text } = await (await connect(box)).call("follow_up", { id: "last", question });
  expect(text).toContain("read a folder outside the root");
});

test("a resume does not open a workspace outside the root", async () => {
  const box = sandbox();
  box.install("claude", { format: "claude-json", text: "" });
  const seats = ["--seat", "claude:opus", "--seat", "claude:sonnet"];
  await box.run(["consult", question, ...seats, "--rounds", "1", "--workspace", box.home]);
  const { text } = await (await connect(box)).call("resume", { id: "last" });
  expect(text).toMatch(/read a folder outside the root.*\n.*superbrain resume/);
  expect(box.calls("claude")).toHaveLength(2);
});

test("a server inside a seat refuses to consult", async () => {
  const box = sandbox();
  box.table({ ann: {}, bob: {} });
  box.env.SUPERBRAIN_SEAT = "1";
  expect((await (await connect(box)).call("consult", { question })).text).toMatch(/^refused: A seat cannot/);
});

test("stdout carries only the protocol, and the end of stdin ends the server after its replies", async () => {
  const box = sandbox();
  const gate = join(box.root, "gate");
  box.table({ ann: { gate }, bob: { gate } });
  const request = (id, method, params) => JSON.stringify({ jsonrpc: "2.0", id, method, params });
  const lines = [
    request(1, "initialize", {
      protocolVersion: "2025-06-18",
      capabilities: {},
      clientInfo: { name: "t", version: "1" },
    }),
    "not JSON",
    request(2, "tools/call", { name: "superbrain_consult", arguments: { question, wait_s: 3600 } }),
  ];
  const { stdout, stderr, exitCode } = await box.run(["mcp"], { input: `${lines.join("\n")}\n` });
  expect(stdout.split("\n").map((line) => JSON.parse(line))).toMatchObject([
    { id: 1, result: { serverInfo: { name: "superbrain" } } },
    { id: 2, result: { structuredContent: { status: "running" } } },
  ]);
  expect([exitCode, stderr]).toEqual([0, expect.stringContaining("warning")]);
  box.write(gate, "");
  expect((await box.run(["wait", "last"])).exitCode).toBe(0);
});
