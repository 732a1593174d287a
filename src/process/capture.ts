import { startChild } from "./child.js";
import type { Exit, Launch } from "./launch.js";
import { collectOutput, whenAborted, within } from "./output.js";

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
  /** For stdout and stderr together. */
  maxBytes?: number;
  input?: string;
  /** Of stdout. With "latin1", each character is one byte. */
  encoding?: "latin1" | undefined;
  signal?: AbortSignal | undefined;
}

/** Runs a short command to its end, within limits, and leaves nothing of it running. Never rejects. */
export async function capture(
  launch: Launch,
  { timeoutMs, maxBytes = 2_000_000, input = "", encoding, signal }: CaptureOptions,
): Promise<Captured> {
  const child = startChild(launch);
  const output = collectOutput(child, maxBytes);
  child.stdin.end(input);
  const { aborted, release } = whenAborted(signal);
  const firstEnding = Promise.race([
    aborted.then(() => "cancelled" as const),
    output.overflowed.then(() => "output_limit" as const),
    output.drained,
  ]);
  const ending = (await within(timeoutMs, firstEnding)) ?? "timeout";
  release();
  await child.stop();
  return { ...output.text(encoding), ending, ok: typeof ending === "object" && ending.code === 0 };
}
