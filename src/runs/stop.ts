import { dollars } from "../base/text.js";
import type { Stop } from "./header.js";

/** As an AbortSignal's reason, it puts into the record why a run was stopped. */
export class StopRequest {
  constructor(readonly stop: Stop) {}
}

export function readStop(abortReason: unknown): Stop {
  return abortReason instanceof StopRequest ? abortReason.stop : { reason: "cancelled", message: "It was cancelled." };
}

export function storageStop(fault: string): Stop {
  return {
    reason: "storage",
    message: `It could not be saved (${fault}), so no further call was made. Free some space, then resume it.`,
  };
}

export function findCostStop(spentUsd = 0, limitUsd: number | undefined): Stop | undefined {
  if (limitUsd === undefined || spentUsd < limitUsd) return undefined;
  const message = `${dollars(spentUsd)} is spent and the limit is $${limitUsd}, so no further call was made.`;
  return { reason: "max_cost", message };
}
