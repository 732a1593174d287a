import { execa } from "execa";
import { DRAIN_MS, whenAborted, within } from "./output.js";
import { type Exit, failureToStart, type Launch, supervise } from "./supervise.js";

export interface Captured {
  stdout: string;
  stderr: string;
  /** How the program ended, or why we ended it. */
  ending: Exit | "timeout" | "output_limit" | "cancelled";
  /** It exited by itself with code 0. */
  ok: boolean;
}

export interface CaptureOptions {
  timeoutMs: number;
  maxBytes?: number;
  input?: string;
  signal?: AbortSignal | undefined;
}

async function runToEnd(
  launch: Launch,
  { timeoutMs, maxBytes = 2_000_000, input = "", signal }: CaptureOptions,
): Promise<Captured> {
  const { subprocess, exited, stop } = supervise(launch, (options) =>
    // maxBuffer counts bytes only with this encoding.
    execa(launch.command, launch.args, {
      ...options,
      extendEnv: false,
      input,
      encoding: "buffer",
      maxBuffer: maxBytes,
      stripFinalNewline: false,
      reject: false,
    }),
  );
  const { aborted, release } = whenAborted(signal);
  // execa's own time limit reaches only the first process, and its result waits for pipes that a descendant may hold.
  const first = Promise.race([
    aborted.then(() => "cancelled" as const),
    exited.then((exit) => within(DRAIN_MS, subprocess).then(() => exit)),
    subprocess.then((result) => (result.exitCode === undefined && !result.signal ? failureToStart(result) : exited)),
    // It cuts the pipe at the limit, and leaves the program running.
    new Promise<void>((resolve) => {
      for (const pipe of [subprocess.stdout, subprocess.stderr])
        pipe.once("close", () => pipe.readableEnded || resolve());
    }).then(async () => (await within(DRAIN_MS, exited)) ?? ("output_limit" as const)),
  ]);
  const stopped = (await within(timeoutMs, first)) ?? "timeout";
  release();
  await stop();
  const { stdout, stderr, isMaxBuffer } = (await within(DRAIN_MS, subprocess)) ?? {};
  const ending = isMaxBuffer ? "output_limit" : stopped;
  const textOf = (bytes: Uint8Array | undefined): string => Buffer.from(bytes ?? []).toString();
  return {
    stdout: textOf(stdout),
    stderr: textOf(stderr),
    ending,
    ok: typeof ending === "object" && ending.code === 0,
  };
}

/** Runs a short command to its end, within limits, and leaves nothing of it running. Never rejects. */
export function capture(launch: Launch, options: CaptureOptions): Promise<Captured> {
  return runToEnd(launch, options).catch((error: unknown) => ({
    stdout: "",
    stderr: "",
    ending: failureToStart(error),
    ok: false,
  }));
}
