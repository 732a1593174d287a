import { readClock } from "../base/clock.js";
import { StopRequest } from "../runs/stop.js";
import { exitCodeAfter, STOP_SIGNALS } from "./exit-codes.js";

export interface Interruption {
  /** Aborts, with a `StopRequest` as its reason, at the first signal. */
  signal: AbortSignal;
  /** 128 + N once signal N has arrived. */
  exitCode(): number | undefined;
}

/** npm and terminals often deliver one Ctrl-C twice. */
const ECHO_MS = 1000;

/** Turns SIGINT, SIGTERM and SIGHUP into an orderly stop. A second signal exits at once and leaves the rest to the watchdog. */
export function stopOnSignals(): Interruption {
  const stopper = new AbortController();
  let first: { code: number; at: number } | undefined;
  for (const name of STOP_SIGNALS) {
    process.on(name, () => {
      if (first && readClock() - first.at > ECHO_MS) process.exit(first.code);
      first ??= { code: exitCodeAfter(name), at: readClock() };
      stopper.abort(new StopRequest({ reason: "signal", message: `It was interrupted by ${name}.` }));
    });
  }
  return { signal: stopper.signal, exitCode: () => first?.code };
}
