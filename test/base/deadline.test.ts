import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { withDeadline } from "../../src/base/deadline.js";
import { within } from "../../src/process/output.js";

/** As under Ctrl-Z: the clock runs on, and the event loop does not. */
const suspend = (milliseconds) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds);

/** Needs several turns of the event loop, as reading a long reply does. */
async function readReply(signal?: AbortSignal) {
  for (let piece = 0; piece < 3; piece++) await sleep(1, undefined, { signal });
  return "reply";
}

test("a reply that waited while the process was suspended is read before any limit ends", async () => {
  const replies = Promise.all([within(100, readReply()), withDeadline(100, readReply)]);
  suspend(1300);
  expect(await replies).toEqual(["reply", "reply"]);
});

test("work that outlasts its limit is stopped, and the limit is named", async () => {
  await expect(withDeadline(10, (signal) => sleep(60_000, undefined, { signal }))).rejects.toThrow("more than 0.01 s");
});
