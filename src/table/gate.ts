import { counted, listed } from "../base/text.js";
import type { Audit } from "../runs/audit.js";
import type { Finding } from "../runs/findings/schema.js";
import { compareSeverity, type Severity } from "../runs/findings/severity.js";
import { answerKey } from "../runs/tally.js";

function listBlockingFindings({ findings = [] }: Audit, failOn: Severity): Finding[] {
  return findings.filter(
    ({ status, severity, user }) =>
      (status === "confirmed" || status === "unchecked") &&
      user?.decision !== "dismissed" &&
      compareSeverity(severity, failOn) <= 0,
  );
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
