import { counted, listed } from "../base/text.js";
import type { Audit } from "../runs/audit.js";
import { isDismissed } from "../runs/findings/dismissed.js";
import type { Finding } from "../runs/findings/schema.js";
import { compareSeverity, type Severity } from "../runs/findings/severity.js";
import { answerKey } from "../runs/tally.js";

function standsAtSeverity(finding: Finding, failOn: Severity): boolean {
  return !isDismissed(finding) && compareSeverity(finding.severity, failOn) <= 0;
}

function listBlockingFindings({ findings = [] }: Audit, failOn: Severity): Finding[] {
  return findings.filter(
    (finding) => ["confirmed", "unchecked"].includes(finding.status) && standsAtSeverity(finding, failOn),
  );
}

/** One seat's confirmation makes a finding only disputed, so a gate can open because the other seats failed. */
export function warnOfOpenGate({ status, gate, findings = [] }: Audit): string | undefined {
  const failOn = gate?.fail_on;
  if (status !== "partial" || failOn === undefined) return undefined;
  const ids = findings
    .filter((finding) => finding.status === "disputed" && standsAtSeverity(finding, failOn))
    .filter(({ verdicts }) => verdicts.every(({ verdict }) => verdict === "confirm"))
    .map(({ id }) => id);
  if (ids.length === 0) return undefined;
  return `Only one seat judged ${listed(ids)}, and its confirmation cannot close the gate. Resume the run, or use --strict to fail a partial one.`;
}

/** Why a run's gate (--fail-on or --expect) says no. Undefined when it says yes, or the run has none. */
export function explainClosedGate(audit: Audit): string | undefined {
  const { fail_on, expect } = audit.gate ?? {};
  if (fail_on !== undefined) {
    const ids = listBlockingFindings(audit, fail_on).map(({ id }) => id);
    return ids.length > 0
      ? `${counted(ids.length, "finding")} of ${fail_on} severity or worse: ${listed(ids)}.`
      : undefined;
  }
  if (expect === undefined) return undefined;
  const last = audit.tally.at(-1);
  // A tie that the track record broke is not an outright win.
  if (last?.leader && answerKey(last.leader) === answerKey(expect) && !last.tie_broken) return undefined;
  return `"${expect}" did not win the last round outright.`;
}
