import { hasMissingCalls, planResume } from "../../app/resume.js";
import { findRun } from "../../app/stored-run.js";
import { currentHost } from "../../contracts/host.js";
import type { ResumeFlags } from "../commands/runs.js";
import { tell } from "../print.js";
import { overridesOf } from "./flags.js";
import { hold } from "./hold.js";
import { printResult } from "./result.js";

export async function resume(id: string, flags: ResumeFlags): Promise<void> {
  const host = currentHost();
  const run = findRun(id, host);
  if (hasMissingCalls(run.audit)) return hold(planResume(run, host, overridesOf(flags)), flags, host);
  tell(`Run ${run.audit.id} is complete, so no call was made.`);
  await printResult(run.audit, flags);
}
