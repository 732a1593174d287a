import type { Host } from "../base/host.js";
import { buildDemoConfig } from "../consult/demo/plan.js";
import { PATCH } from "../consult/demo/review-script.js";
import type { Plan } from "../table/plan.js";
import { planReview } from "./plan.js";

export async function planReviewDemo(host: Host): Promise<Plan> {
  const plan = await planReview({ patch: PATCH, seed: "demo" }, host, buildDemoConfig("review"));
  return { ...plan, header: { ...plan.header, question: "Review of partial-refunds against main", scripted: true } };
}
