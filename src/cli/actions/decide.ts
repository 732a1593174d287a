import { UsageError } from "../../base/errors.js";
import { currentHost } from "../../base/host.js";
import { printableLine } from "../../base/text.js";
import { chooseReview, recordDecision } from "../../review/decide.js";
import type { Decision } from "../../runs/findings/schema.js";
import { printJson, tell } from "../print.js";
import { printProse } from "../prose.js";
import type { ResultFlags } from "./flags.js";

const FINDING_IDS = /^F\d{1,4}(?:[, ]+F\d{1,4})*$/i;

/** `dismiss` and `accept`. */
export async function decide(
  reference: string,
  name: string,
  decision: Decision,
  { json }: ResultFlags,
): Promise<void> {
  const command = decision.decision === "dismissed" ? "dismiss" : "accept";
  if (FINDING_IDS.test(decision.reason ?? "")) {
    const hint = `Run it once for each finding, as in: superbrain ${command} ${reference} ${name} "why"`;
    throw new UsageError("bad_usage", `${command} takes one finding, and then a reason.`, hint);
  }
  if (FINDING_IDS.test(reference)) {
    const hint = `Name the review first, as in: superbrain ${command} last ${reference}`;
    throw new UsageError("not_found", `${reference} is a finding's id, not a review's.`, hint);
  }
  const host = currentHost();
  const { id, notice } = chooseReview(reference, host);
  if (notice) tell(notice);
  const { audit, finding } = await recordDecision(id, name, decision, host);
  if (json) return printJson(audit);
  const verb = decision.decision === "dismissed" ? "Dismissed" : "Accepted";
  await printProse(`${verb} ${finding.id} of ${audit.id}: ${printableLine(finding.title)}\n`);
}
