import { currentHost } from "../../base/host.js";
import { CONTINUABLE_TARGET } from "../../consult/resume.js";
import { planSynthesis } from "../../consult/synthesize.js";
import { findRun } from "../../runs/stored-run.js";
import { chooseRunId } from "./choose-run.js";
import { parseOverrides } from "./flags.js";
import type { ResumeFlags } from "./resume.js";
import { runPlan } from "./run-plan.js";

export interface SynthesizeFlags extends ResumeFlags {
  chair: string;
}

export async function synthesize(id: string, flags: SynthesizeFlags): Promise<void> {
  const host = currentHost();
  const run = findRun(chooseRunId(id, CONTINUABLE_TARGET, host), host);
  await runPlan(planSynthesis(run, flags.chair, host, parseOverrides(flags)), flags, host);
}
