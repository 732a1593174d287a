import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { calling, inTurn, never, rig } from "./rig.js";

async function configured(respond?) {
  const subject = await rig(respond);
  subject.box.config([subject.seat(), subject.seat({ id: "keyless", label: "Keyless", api_key_env: "UNSET" })]);
  return subject;
}

test("the answer goes to stdout, the work to stderr, and the run can be shown, listed and resumed", async () => {
  const { box, service } = await configured(
    inTurn(calling(["Write", { file_path: "a.txt", content: "x" }]), "All \x1b[2Jdone."),
  );
  const { stdout, stderr, exitCode } = await box.run(["agent", "-", "--seat", "local", "--policy", "workspace-write"], {
    input: "Write it.",
  });
  expect([exitCode, stdout]).toEqual([0, "All ␛[2Jdone."]);
  expect(stderr).toContain("add a.txt");
  expect(readFileSync(join(box.project, "a.txt"), "utf8")).toBe("x");
  expect((await box.run(["show", "last"])).stdout).toContain("done.");
  expect((await box.run(["history"])).stdout).toContain("Write it.");
  expect((await box.run(["agent", "--list"])).stdout).toBe(`${box.runIds()[0]}  local  Write it.`);

  expect((await box.run(["agent", "More.", "--resume", "last"], { cwd: box.home })).stdout).toBe("Done.");
  expect(service.requests.at(-1)).toMatchObject({
    system: expect.stringContaining(box.project),
    raw: expect.stringContaining("Write it."),
  });
  expect(service.requests.at(-1).tools).not.toContain("Write");
});

test("with several seats, one failure gives exit 1 and every result", async () => {
  const { box } = await configured();
  const { json, exitCode } = await box.json(["agent", "Go.", "--seat", "local", "--seat", "keyless"]);
  expect([exitCode, json]).toMatchObject([
    1,
    { ok: false, results: [{ text: "Done." }, { error: { code: "not_logged_in" } }] },
  ]);
});

test.each([
  [["Go."], "no seat"],
  [["--seat", "local"], "no task"],
  [["Go.", "--seat", "local", "--confirm"], "needs a terminal"],
  [["Go.", "--seat", "local", "--mcp-config", "gone.json"], "no such file"],
  [["Go.", "--resume", "last"], "does not name an agent's conversation"],
])("%j is bad usage", async (args, message) => {
  const { box } = await configured();
  const { json, exitCode } = await box.json(["agent", ...args]);
  expect([exitCode, json.error.message]).toEqual([2, expect.stringContaining(message)]);
});

test.each([
  ["SIGINT", (running) => running.kill("SIGINT"), 130],
  ["superbrain cancel", (_, box) => box.run(["cancel", "last"]), 1],
  ["SIGKILL", (running) => running.kill("SIGKILL"), undefined],
])("after %s the run reads as failed and the conversation can go on", async (_, stop, exitCode) => {
  const { box, service } = await configured((request) => (service.requests.length === 1 ? never(request) : "Back."));
  const running = box.run(["agent", "First task.", "--seat", "local"]);
  await expect.poll(() => service.requests).toHaveLength(1);
  await stop(running, box);
  expect((await running).exitCode).toBe(exitCode);
  expect((await box.json(["show", "last"])).json.status).toBe("failed");
  expect((await box.run(["agent", "Go on.", "--resume", "last"])).stdout).toBe("Back.");
  expect(service.requests[1].raw).toContain("First task.");
});
