import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { findLoggedFailure, KimiWriteGate } from "../../src/seats/vendors/kimi/session.js";
import { sandbox } from "../support/sandbox.js";

test("a failure that only Kimi's log admits is found there, for the right turn", async () => {
  const box = sandbox();
  expect(await findLoggedFailure(box.host, "s", 0)).toBeUndefined();

  const sessionDir = join(box.home, "session");
  const log = (...endings) =>
    box.write(
      join(sessionDir, "agents/main/wire.jsonl"),
      endings.map((ending) => `${JSON.stringify({ type: "turn.ended", ...ending })}\n`).join(""),
    );
  box.write(join(box.home, ".kimi-code/session_index.jsonl"), `${JSON.stringify({ sessionId: "s", sessionDir })}\n`);
  const dropped = { reason: "failed", time: 10, error: { code: "provider.connection_error", message: "terminated" } };
  log(dropped);
  expect((await findLoggedFailure(box.host, "s", 5)).error.code).toBe("network");
  log(dropped, { reason: "completed", time: 20 });
  expect(await findLoggedFailure(box.host, "s", 15)).toBeUndefined();
});

test("a write that Kimi did not ask about is put to the user, and one that it did is not put twice", async () => {
  const { project } = sandbox();
  const path = join(project, "made.txt");
  const asked = [];
  const ask = async ({ summary }) => asked.push(summary) && { decision: "decline" };
  const gate = new KimiWriteGate(project, { emit() {}, ask });
  const accept = (title) =>
    gate.noteAccepted({
      toolCall: { title, content: [{ type: "content", content: { type: "text", text: "made.txt" } }] },
    });

  accept("Bash");
  await expect(gate.write({ path, content: "one" })).rejects.toThrow("did not allow");
  expect(existsSync(path)).toBe(false);
  accept("Write");
  await gate.write({ path, content: "two" });
  await expect(gate.write({ path, content: "three" })).rejects.toThrow("did not allow");
  expect([readFileSync(path, "utf8"), asked]).toEqual(["two", [`Write: ${path}`, `Write: ${path}`]]);
});
