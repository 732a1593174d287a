import { UsageError } from "../../base/errors.js";
import { currentHost } from "../../base/host.js";
import { printableLine } from "../../base/text.js";
import { REVIEW_TARGET, recordDecision } from "../../review/decide.js";
import type { Decision } from "../../runs/findings/schema.js";
import { printJson } from "../print.js";
import { printProse } from "../prose.js";
import { chooseRunId } from "./choose-run.js";
import type { ResultFlags } from "./flags.js";

/** `dismiss` and `accept`. */
export async function decide(
  reference: string,
  name: string,
  decision: Decision,
  { json }: ResultFlags,
): Promise<void> {
  if (/^F\d{1,4}$/i.test(reference)) {
    const command = decision.decision === "dismissed" ? "dismiss" : "accept";
    const hint = `Name the review first, as in: superbrain ${command} last ${reference}`;
    throw new UsageError("not_found", `${reference} is a finding's id, not a review's.`, hint);
  }
  const host = currentHost();
  const { audit, finding } = await recordDecision(chooseRunId(reference, REVIEW_TARGET, host), name, decision, host);
  if (json) return printJson(audit);
  const verb = decision.decision === "dismissed" ? "Dismissed" : "Accepted";
  await printProse(`${verb} ${finding.id} of ${audit.id}: ${printableLine(finding.title)}\n`);
}
