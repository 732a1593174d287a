import { currentHost } from "../../base/host.js";
import { planDemo } from "../../consult/demo/plan.js";
import type { DemoName } from "../../consult/demo/scripts.js";
import { planReviewDemo } from "../../review/demo.js";
import { tell } from "../print.js";
import type { ResultFlags } from "./flags.js";
import { runPlan } from "./run-plan.js";

export async function demo(name: DemoName | undefined, flags: ResultFlags): Promise<void> {
  const host = currentHost();
  await runPlan(await (name === "review" ? planReviewDemo(host) : planDemo(host, name)), flags, host);
  if (name === undefined) tell("\nThere are two more demos: superbrain demo review, and superbrain demo open");
}
