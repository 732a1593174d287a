import { readErrorMessage } from "../../base/errors.js";
import { formatJsonLine } from "../../base/json-lines.js";
import { startChild } from "../../process/child.js";
import { createJsonLines } from "../../process/json-lines.js";
import type { Exit, Launch } from "../../process/launch.js";
import { DRAIN_MS, within } from "../../process/output.js";
import type { Failed } from "../events.js";
import { describeExit, failureFrom, findReason } from "../parsing/failure.js";
import { failed } from "../seat-error.js";
import type { Link } from "./driver.js";

export const MAX_MESSAGE_BYTES = 64_000_000;
const KEPT_CHARS = 20_000;

export interface ProcessLink extends Link {
  /** The end of what the program wrote outside the protocol. */
  noise(): string;
}

function explainExit(command: string, exit: Exit, noise: string): Failed {
  if (exit.spawnError) {
    const code = exit.spawnError === "ENOENT" ? "not_installed" : "exit_failure";
    return failed(code, `${command} could not be started (${exit.spawnError}).`);
  }
  // What a program printed earlier does not explain why somebody killed it.
  const reason = exit.signal ? undefined : findReason(noise, "");
  const cause = reason === undefined ? undefined : failureFrom(reason, "exit_failure");
  if (cause && cause.error.code !== "exit_failure") return cause;
  return failed("exit_failure", `It ${describeExit(exit)}${cause ? `: ${cause.error.message}` : "."}`);
}

/** Starts a program that speaks JSON lines on its stdin and stdout. */
export function openProcessLink(launch: Launch): ProcessLink {
  const child = startChild(launch);
  let deliver = (_message: unknown): void => {};
  let noise = "";
  const keep = (text: string): void => {
    noise = (noise + text).slice(-KEPT_CHARS);
  };
  let breakOff = (_why: Failed): void => {};
  const broken = new Promise<Failed>((resolve) => {
    breakOff = resolve;
  });
  const lines = createJsonLines({
    onValue(value) {
      try {
        deliver(value);
      } catch (error) {
        // One program's output must not bring down the threads of the others.
        breakOff(
          failed("unparseable", `Its output could not be read: ${readErrorMessage(error)}`, "Send another turn."),
        );
      }
    },
    onStray: (line) => keep(`${line}\n`),
    maxLineBytes: MAX_MESSAGE_BYTES,
  });

  let lineBytes = 0;
  child.stdout.on("data", (chunk: Buffer) => {
    const newline = chunk.lastIndexOf(0x0a);
    lineBytes = newline === -1 ? lineBytes + chunk.length : chunk.length - newline;
    // A dropped line might have been the one that ends the turn.
    if (lineBytes > MAX_MESSAGE_BYTES) breakOff(failed("output_limit", "It wrote a line that has no end."));
    else lines.write(chunk);
  });
  child.stderr.setEncoding("utf8").on("data", keep);
  const pipesClosed = Promise.all(
    [child.stdout, child.stderr].map(
      (stream) => new Promise((resolve) => stream.on("close", resolve).on("error", resolve)),
    ),
  );
  const exited = child.exited.then(async (exit) => {
    // The program behind a killed launcher may still end its turn, and the next turn would then be sent to nobody.
    await within(exit.signal ? 0 : DRAIN_MS, pipesClosed);
    lines.end();
    return explainExit(launch.command, exit, noise);
  });

  return {
    send: (message) => void child.stdin.write(formatJsonLine(message)),
    listen(onMessage) {
      deliver = onMessage;
    },
    ended: Promise.race([exited, broken]),
    noise: () => noise,
    async close() {
      // The end of its input lets the program save the conversation before it goes.
      child.stdin.end();
      await within(DRAIN_MS, child.exited);
      await child.stop();
    },
  };
}
