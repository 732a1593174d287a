import type { Stop } from "./header.js";

/** As an AbortSignal's reason, it puts into the record why a run was stopped. */
export class StopRequest {
  constructor(readonly stop: Stop) {}
}

export function stopFor(abortReason: unknown): Stop {
  return abortReason instanceof StopRequest ? abortReason.stop : { reason: "cancelled", message: "It was cancelled." };
}
