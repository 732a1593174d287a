import { currentHost } from "../../base/host.js";
import { CONTINUABLE_TARGET, hasMissingCalls, planResume } from "../../consult/resume.js";
import { findRun } from "../../runs/stored-run.js";
import { tell } from "../print.js";
import { chooseRunId } from "./choose-run.js";
import type { LimitFlags, ResultFlags } from "./flags.js";
import { parseOverrides } from "./flags.js";
import { checkPublishable, postIfAsked, refusePublishingDetached } from "./publish.js";
import { printResult } from "./result.js";
import { runPlan } from "./run-plan.js";

export interface ResumeFlags extends LimitFlags, ResultFlags {
  detach?: boolean;
}

export async function resume(id: string, flags: ResumeFlags): Promise<void> {
  const host = currentHost();
  const run = findRun(chooseRunId(id, CONTINUABLE_TARGET, host), host);
  checkPublishable(run.audit, flags);
  refusePublishingDetached(flags);
  if (hasMissingCalls(run.audit)) return runPlan(planResume(run, host, parseOverrides(flags)), flags, host);
  tell(`Run ${run.audit.id} is complete, so no call was made.`);
  await printResult(run.audit, flags);
  await postIfAsked(run.audit, flags);
}
