import type { Host } from "../../base/host.js";
import { chooseRun, type RunTarget } from "../../runs/last-run.js";
import { tell } from "../print.js";

/** The id that a command acts on. The user hears at once if `last` is from another repository. */
export function chooseRunId(reference: string, target: RunTarget, host: Host): string {
  const { id, notice } = chooseRun(reference, target, host);
  if (notice) tell(notice);
  return id;
}
