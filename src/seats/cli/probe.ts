import type { Host } from "../../base/host.js";
import type { Captured } from "../../process/capture.js";
import type { Program } from "../../process/executable.js";
import { createTempFolder } from "../../process/temp-folder.js";
import { buildSeatEnvironment } from "../launch/template.js";
import type { CliSeat, Variant } from "../schemas/cli.js";

/** Generous, because some of these programs take seconds just to start. */
const PROBE_LIMIT_MS = 30_000;
/** Codex's catalog of models is a megabyte, and grows with each model. */
const PROBE_LIMIT_BYTES = 10_000_000;

/** Runs a command of the seat's program that calls no model, with the environment that a call would have. */
export async function probe(
  seat: CliSeat,
  program: Program,
  args: readonly string[],
  host: Host,
  signal?: AbortSignal,
  cwd?: string,
): Promise<Captured> {
  const { capture } = await import("../../process/capture.js");
  const folder = createTempFolder(host.env);
  try {
    const env = buildSeatEnvironment(host.env, seat.env, { dir: folder.path, model: seat.model });
    const launch = { command: program.command, args: [...program.leadingArgs, ...args], cwd: cwd ?? folder.path, env };
    return await capture(launch, { timeoutMs: PROBE_LIMIT_MS, maxBytes: PROBE_LIMIT_BYTES, signal });
  } finally {
    folder.remove();
  }
}

export function findVariant(seat: CliSeat, versionOutput: string): Variant | undefined {
  return seat.variants?.find((variant) => new RegExp(variant.when_version, "m").test(versionOutput));
}
