import { dollars } from "../base/text.js";
import { type Block, line, paragraph } from "./document.js";
import type { ReportedCall } from "./report.js";

/** What each seat cost, if that is known of any. */
export function describeCosts(calls: readonly ReportedCall[]): Block[] {
  if (!calls.some(({ attempt }) => attempt.cost_usd !== undefined)) return [];
  const spent = calls.filter(({ attempt }) => attempt.ok || attempt.cost_usd !== undefined);
  const figures = [...new Map(spent.map(({ seat, role }) => [seat, role]))].map(([seat, role]) => {
    const attempts = spent.filter((call) => call.seat === seat).map(({ attempt }) => attempt);
    const costs = attempts.flatMap(({ cost_usd }) => cost_usd ?? []);
    const mark = attempts.some(({ cost_estimated }) => cost_estimated) ? "~" : "";
    const figure = costs.length > 0 ? mark + dollars(costs.reduce((sum, cost) => sum + cost)) : "unknown";
    return `${seat.label}${role === "chair" ? " as chair" : ""} ${figure}`;
  });
  const isEstimate = spent.some(({ attempt }) => attempt.cost_estimated);
  const key = isEstimate && line` A cost with ~ is an estimate at API rates; a subscription is not billed by the call.`;
  return [paragraph(line`Cost: ${figures.join(", ")}.${key}`)];
}
