import type { Audit } from "../audit.js";
import type { ListedPoint } from "./schema.js";

/** Other questions are decided by a count of answers, or ask for data. */
export function asksForPoints({ kind, request }: Pick<Audit, "kind" | "request">): boolean {
  return kind === "consultation" && !request?.choices && !request?.short_answer && !request?.output_schema;
}

/**
 * Round 1's points, numbered in the order of their texts, which says nothing of who wrote them. Those that a resume
 * added come last, so that no id changes once it was shown. Stored verdicts rely on this order.
 */
export function listPoints({ seats, resumes = [] }: Audit): ListedPoint[] {
  const points = seats.flatMap(({ id: seat, rounds: [first] }) => {
    const resumesBefore = resumes.filter(({ kept }) => !kept.some((call) => call.seat === seat)).length;
    return (first?.ok ? (first.points ?? []) : []).map((text) => ({ seat, text, resumesBefore }));
  });
  points.sort((a, b) => a.resumesBefore - b.resumesBefore || Number(a.text > b.text) - Number(a.text < b.text));
  return points.map(({ seat, text }, index) => ({ id: `P${index + 1}`, seat, text }));
}
