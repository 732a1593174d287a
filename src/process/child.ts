import { PassThrough, type Readable, type Writable } from "node:stream";
import spawn from "cross-spawn";
import { failureToStart, type Launch, type Supervised, supervise } from "./supervise.js";

export interface Child extends Supervised {
  readonly pid: number | undefined;
  /** Open until ended. Writing to a child that has gone is harmless. */
  readonly stdin: Writable;
  /** Start reading both in the same tick: what nobody reads is discarded. */
  readonly stdout: Readable;
  readonly stderr: Readable;
}

/** For a program that never started. */
function closedPipes(): Pick<Child, "stdin" | "stdout" | "stderr"> {
  return { stdin: new PassThrough().resume(), stdout: new PassThrough().end(), stderr: new PassThrough().end() };
}

/**
 * Starts a program whose output is read as it comes. Never throws. It uses cross-spawn, the layer beneath execa:
 * a seat needs none of execa's buffering, which was a sixth of a consultation's overhead.
 */
export function startChild(launch: Launch): Child {
  try {
    const { subprocess, ...supervised } = supervise(launch, (options) => spawn(launch.command, launch.args, options));
    const { pid, stdin, stdout, stderr } = subprocess;
    if (!stdin || !stdout || !stderr) return { pid, ...closedPipes(), ...supervised };
    // A pipe that nobody reads would fill, and block the program.
    setImmediate(() => {
      for (const stream of [stdout, stderr]) if (stream.readableFlowing === null) stream.resume();
    });
    return { pid, stdin, stdout, stderr, ...supervised };
  } catch (error) {
    return { pid: undefined, ...closedPipes(), exited: Promise.resolve(failureToStart(error)), stop: async () => {} };
  }
}
