import { whenAborted } from "../../process/output.js";
import type { StopReason } from "../agent.js";
import type { SeatError } from "../events.js";
import { seatError } from "../seat-error.js";

/** Ends the whole run from any depth, a sub-agent's included. Any other error in a tool only goes to the model. */
export class Halt extends Error {
  constructor(
    readonly reason: StopReason,
    readonly error: SeatError,
  ) {
    super(error.message);
  }
}

export function interrupted(): Halt {
  return new Halt("cancelled", seatError("cancelled", "It was stopped before it had answered."));
}

export function haltIfAborted(signal: AbortSignal): void {
  if (signal.aborted) throw interrupted();
}

/** For the caller's code, which may ignore the signal and never return. */
export async function unlessAborted<Value>(signal: AbortSignal, work: () => Value): Promise<Awaited<Value>> {
  haltIfAborted(signal);
  const { aborted, release } = whenAborted(signal);
  try {
    return await Promise.race([work(), aborted.then(() => Promise.reject(interrupted()))]);
  } finally {
    release();
  }
}
