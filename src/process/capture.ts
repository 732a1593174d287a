import { type Exit, type Launch, startChild } from "./child.js";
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
  maxBytes?: number;
  input?: string;
  signal?: AbortSignal | undefined;
}

/** Runs a short command to its end, within limits, and leaves nothing of it running. Never rejects. */
export async function capture(
  launch: Launch,
  { timeoutMs, maxBytes = 2_000_000, input, signal }: CaptureOptions,
): Promise<Captured> {
  const child = startChild(launch);
  const output = collectOutput(child, maxBytes);
  child.stdin.end(input);
  const { aborted, release } = whenAborted(signal);
  const first = Promise.race([
    output.overflowed.then(() => "output_limit" as const),
    aborted.then(() => "cancelled" as const),
    output.drained,
  ]);
  const ending = (await within(timeoutMs, first)) ?? "timeout";
  release();
  await child.stop();
  return { ...output.text(), ending, ok: typeof ending === "object" && ending.code === 0 };
}
