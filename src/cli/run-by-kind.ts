import type { Host } from "../base/host.js";
import { runConsultation } from "../consult/run.js";
import type { Audit } from "../runs/audit.js";
import type { Plan } from "../table/plan.js";
import type { ProtocolOptions } from "../table/run.js";

/** A consultation loads none of a review's code. */
export async function runByKind(plan: Plan, host: Host, options: ProtocolOptions): Promise<Audit> {
  const run = plan.header.kind === "review" ? (await import("../review/run.js")).runReview : runConsultation;
  return run(plan, host, options);
}
