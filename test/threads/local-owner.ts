import { onTestFinished } from "vitest";
import { shutDownThreads } from "../../src/threads/client/control.js";
import { findOwner } from "../../src/threads/connection.js";
import { Owner } from "../../src/threads/owner/owner.js";
import { threadBox } from "./thread-box.js";

/** It takes the lock before its first await, so clients wait for it rather than start another. */
async function startOwner({ host, state }) {
  const owner = await Owner.start({ ...host, env: { SUPERBRAIN_HOME: state } });
  // Its own process would close the connections by exiting.
  void owner.stopped.then(() =>
    setImmediate(() => {
      for (const socket of owner.clients) socket.end();
    }),
  );
  // An open connection keeps it from leaving while idle.
  await findOwner(host);
}

/** A thread box whose owner runs in the test's process, which saves a start. Its socket and programs are still real. */
export function localThreadBox() {
  const box = threadBox();
  const started = startOwner(box);
  onTestFinished(() => started);
  return Object.assign(box, {
    async restartOwner() {
      await shutDownThreads(box.host);
      await startOwner(box);
    },
  });
}
