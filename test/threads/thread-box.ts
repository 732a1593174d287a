import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { isAlive } from "../../src/process/identity.js";
import { shutDownThreads, waitForThread } from "../../src/threads/client/control.js";
import { threadOwner, threadStatus } from "../../src/threads/client/reading.js";
import { startThread } from "../../src/threads/client/start.js";
import { sendToThread } from "../../src/threads/client/turns.js";
import { sandbox } from "../support/sandbox.js";
import { FAKES, installFakes } from "./install-fakes.js";

export const BACKENDS = Object.keys(FAKES);

/** The sandbox with a fake codex, claude and kimi on PATH; fake-agent/mind.mjs says how a prompt scripts them. */
export function threadBox() {
  const box = sandbox();
  const { host } = box;
  installFakes(box.root, box.bin);
  for (const name of BACKENDS) box.script(name, {});
  onTestFinished(async () => void (await shutDownThreads(host)));

  const wait = async (name) => (await waitForThread(name, {}, host)).thread;
  return Object.assign(box, {
    start: (name, backend, prompt?, more = {}) => startThread({ name, backend, prompt, ...more }, host),
    send: (name, prompt, options = {}) => sendToThread(name, prompt, options, host),
    status: (name) => threadStatus(name, host),
    wait,
    /** Sends a turn, and resolves with the thread once it has ended. */
    async ask(name, prompt, options = {}) {
      await sendToThread(name, prompt, options, host);
      return wait(name);
    },
    open: (gate) => box.write(join(box.root, `gate-${gate}`), ""),
    prompts: (backend) => box.calls(backend).map(({ prompt }) => prompt),
    /** Resolves once a message with this text has reached the fake. */
    reached: (backend, text) => expect.poll(() => box.calls(backend).at(-1)?.prompt).toContain(text),
    async kill(pid = threadOwner(host).pid) {
      if (pid === process.pid) throw new Error("This owner runs in the test's process; use threadBox.");
      process.kill(pid, "SIGKILL");
      await expect.poll(() => isAlive(pid)).toBe(false);
    },
  });
}
