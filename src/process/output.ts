import type { Readable } from "node:stream";
import { setDeadline } from "../base/deadline.js";
import type { Child } from "./child.js";
import type { Exit } from "./launch.js";

/** How long a process that has answered or exited gets to finish writing. */
export const DRAIN_MS = 750;

/** Resolves with the promise, or with undefined when time is up. Time spent suspended does not count. */
export async function within<Value>(limitMs: number, promise: Promise<Value>): Promise<Value | undefined> {
  let cancelDeadline = (): void => {};
  // On a busy machine the timer can fire with input still unread; setImmediate lets that be read first.
  const timeUp = new Promise<undefined>((resolve) => {
    cancelDeadline = setDeadline(() => setImmediate(resolve, undefined), limitMs);
  });
  try {
    return await Promise.race([promise, timeUp]);
  } finally {
    cancelDeadline();
  }
}

export interface Output {
  /** What has been written so far. */
  text(stdoutEncoding?: BufferEncoding): { stdout: string; stderr: string };
  /** The process has exited and its pipes have closed, or a descendant holds them and the drain is over. */
  readonly drained: Promise<Exit>;
  /** Resolves once stdout and stderr together pass the limit; nothing more is read. */
  readonly overflowed: Promise<void>;
}

export function collectOutput(child: Child, maxBytes: number, onStdout?: (chunk: Buffer) => void): Output {
  const chunks: Record<"stdout" | "stderr", Buffer[]> = { stdout: [], stderr: [] };
  let room = maxBytes;
  const overflowed = new Promise<void>((resolve) => {
    for (const name of ["stdout", "stderr"] as const) {
      child[name].on("data", (chunk: Buffer) => {
        if (room < 0) return;
        const kept = chunk.subarray(0, room);
        room -= chunk.length;
        chunks[name].push(kept);
        if (name === "stdout") onStdout?.(kept);
        if (room >= 0) return;
        resolve();
        child.stdout.destroy();
        child.stderr.destroy();
      });
    }
  });
  const closed = (stream: Readable): Promise<void> =>
    new Promise((resolve) =>
      stream
        .once("end", resolve)
        .once("close", resolve)
        .on("error", () => resolve()),
    );
  const pipesClosed = Promise.all([closed(child.stdout), closed(child.stderr)]);
  return {
    text: (stdoutEncoding) => ({
      stdout: Buffer.concat(chunks.stdout).toString(stdoutEncoding),
      stderr: Buffer.concat(chunks.stderr).toString(),
    }),
    drained: child.exited.then((exit) => within(DRAIN_MS, pipesClosed).then(() => exit)),
    overflowed,
  };
}

/** Resolves when the signal aborts; `release` takes the listener off a signal that outlives the wait. */
export function whenAborted(signal: AbortSignal | undefined): { aborted: Promise<void>; release(): void } {
  let listener = (): void => {};
  const aborted = new Promise<void>((resolve) => {
    listener = () => resolve();
    if (signal?.aborted) resolve();
    else signal?.addEventListener("abort", listener, { once: true });
  });
  return { aborted, release: () => signal?.removeEventListener("abort", listener) };
}
