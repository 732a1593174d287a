import type { Host } from "../../base/host.js";
import { planFollowUp } from "../../consult/follow-up.js";
import type { ConsultInput } from "../../consult/plan.js";
import { CONTINUABLE_TARGET } from "../../consult/resume.js";
import type { Plan } from "../../table/plan.js";
import { chooseRunId } from "./choose-run.js";

/** In a file of its own, so that a plain `consult` does not load the code that reads stored runs. */
export function planChosenFollowUp(reference: string, options: ConsultInput, host: Host): Promise<Plan> {
  return planFollowUp(chooseRunId(reference, CONTINUABLE_TARGET, host), options, host);
}
