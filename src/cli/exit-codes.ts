import { constants } from "node:os";
import type { Status } from "../runs/audit.js";

export const EXIT = { ok: 0, failed: 1, usage: 2, partialUnderStrict: 3, stillRunning: 4, gateClosed: 5 } as const;

export function chooseExitCode(status: Status, { strict = false } = {}): number {
  if (status === "partial") return strict ? EXIT.partialUnderStrict : EXIT.ok;
  return { complete: EXIT.ok, failed: EXIT.failed, running: EXIT.stillRunning }[status];
}

export const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

export function exitCodeAfter(signal: (typeof STOP_SIGNALS)[number]): number {
  return 128 + constants.signals[signal];
}
