import { currentHost } from "../../base/host.js";
import { printableLine } from "../../base/text.js";
import { REVIEW_TARGET, recordDecision } from "../../review/decide.js";
import type { Decision } from "../../runs/findings/schema.js";
import { print, printJson } from "../print.js";
import { chooseRunId } from "./choose-run.js";
import type { ResultFlags } from "./flags.js";

/** `dismiss` and `accept`. */
export async function decide(
  reference: string,
  name: string,
  decision: Decision,
  { json }: ResultFlags,
): Promise<void> {
  const host = currentHost();
  const { audit, finding } = await recordDecision(chooseRunId(reference, REVIEW_TARGET, host), name, decision, host);
  if (json) return printJson(audit);
  const verb = decision.decision === "dismissed" ? "Dismissed" : "Accepted";
  print(`${verb} ${finding.id} of ${audit.id}: ${printableLine(finding.title)}\n`);
}
