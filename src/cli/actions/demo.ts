import { currentHost } from "../../base/host.js";
import { planDemo } from "../../consult/demo/plan.js";
import type { ResultFlags } from "./flags.js";
import { runPlan } from "./run-plan.js";

export async function demo(flags: ResultFlags): Promise<void> {
  const host = currentHost();
  await runPlan(await planDemo(host), flags, host);
}
