import { chmodSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { isAlive } from "../../src/process/identity.js";
import { consult, forEachSeat, outcomes } from "./consult.js";
import { sandbox } from "./harness.js";
import type { Sandbox } from "./sandbox.js";

const SEATS = ["claude", "codex"];

/** Puts a script before each CLI that notes the process id of every call, and returns a way to read them. */
function watchCalls(box: Sandbox): () => number[] {
  const log = box.write("calls.log", "");
  for (const cli of SEATS) {
    const real = join(box.tools, "bin", cli);
    const script = `#!/bin/sh\ncase "$1" in -p|exec) echo $$ >> '${log}';; esac\nexec '${real}' "$@"\n`;
    chmodSync(box.write(join(box.bin, cli), script), 0o755);
  }
  return () => readFileSync(log, "utf8").split("\n").filter(Boolean).map(Number);
}

/** Starts a consultation, and holds round 1 until round 2's processes have waited for longer than Claude's 3 s. */
async function startHeld(reply: string | { status: number }) {
  let release = () => {};
  const released = new Promise<void>((resolve) => {
    release = resolve;
  });
  const box = await sandbox(() => released.then(() => reply));
  const calls = watchCalls(box);
  const audit = consult(box, SEATS);
  await expect.poll(() => [calls().length, box.service.requests.length]).toEqual([4, 2]);
  await sleep(5000);
  expect(calls().filter(isAlive)).toHaveLength(4);
  expect(box.service.requests).toHaveLength(2);
  release();
  return { box, calls, audit: await audit };
}

test("round 2 is answered by processes that started during round 1 and waited in silence", async () => {
  const answer = 'Quotes " and \\ and 中文\nsurvive.';

  const { box, calls, audit } = await startHeld(answer);

  expect(outcomes(audit)).toEqual(forEachSeat(SEATS, [answer, answer]));
  expect(calls()).toHaveLength(4);
  expect(box.service.requests.map(({ lastUserText }) => lastUserText.includes(answer))).toEqual([
    false,
    false,
    true,
    true,
  ]);
});

test("the waiting processes are ended when round 2 never comes", async () => {
  const { box, calls, audit } = await startHeld({ status: 402 });

  expect(audit.status).toBe("failed");
  expect(calls().filter(isAlive)).toEqual([]);
  expect(box.service.requests.filter(({ lastUserText }) => lastUserText.includes("Peer A"))).toEqual([]);
});
