import { UsageError } from "../base/errors.js";
import type { Host } from "../base/host.js";
import type { Overrides } from "../config/schema.js";
import type { StoredRun } from "../runs/run-reader.js";
import type { Plan } from "../table/plan.js";
import { planResume, refuseUnlessContinuable } from "./resume.js";

/** Adds a chair to a finished run. No other call is made, even one that the run lacks. */
export function planSynthesis(run: StoredRun, chair: string, host: Host, overrides: Overrides): Plan {
  refuseUnlessContinuable(run);
  const { id, status, chair: earlier } = run.audit;
  if (status === "failed")
    throw new UsageError(
      "refused",
      `Run ${id} failed, so there is too little to sum up.`,
      `Finish it first: superbrain resume ${id}`,
    );
  if (earlier?.rounds.some(({ ok }) => ok))
    throw new UsageError(
      "refused",
      `Run ${id} already has a synthesis, by ${earlier.label}.`,
      `Read it with: superbrain show ${id}`,
    );
  return planResume(run, host, overrides, chair);
}
