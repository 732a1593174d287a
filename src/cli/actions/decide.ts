import { UsageError } from "../../base/errors.js";
import { currentHost } from "../../base/host.js";
import { printableLine } from "../../base/text.js";
import { REVIEW_TARGET, recordDecision, refuseUnclearLast } from "../../review/decide.js";
import type { Decision } from "../../runs/findings/schema.js";
import { printJson } from "../print.js";
import { printProse } from "../prose.js";
import { chooseRunId } from "./choose-run.js";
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
  if (reference === "last") refuseUnclearLast(host);
  const { audit, finding } = await recordDecision(chooseRunId(reference, REVIEW_TARGET, host), name, decision, host);
  if (json) return printJson(audit);
  const verb = decision.decision === "dismissed" ? "Dismissed" : "Accepted";
  await printProse(`${verb} ${finding.id} of ${audit.id}: ${printableLine(finding.title)}\n`);
}
