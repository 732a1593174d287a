import { counted, listed } from "../base/text.js";
import type { Audit } from "../runs/audit.js";
import { isDismissed } from "../runs/findings/dismissed.js";
import type { Finding } from "../runs/findings/schema.js";
import { compareSeverity, type Severity } from "../runs/findings/severity.js";
import type { Stop } from "../runs/header.js";
import { answerKey } from "../runs/tally.js";

/** A limit that the user chose leaves an ordinary partial run. Any other stop is an interruption. */
const LIMITS: readonly Stop["reason"][] = ["total_timeout", "max_cost"];

function standsAtSeverity(finding: Finding, failOn: Severity): boolean {
  return !isDismissed(finding) && compareSeverity(finding.severity, failOn) <= 0;
}

function listBlockingFindings({ findings = [] }: Audit, failOn: Severity): Finding[] {
  return findings.filter(
    (finding) => ["confirmed", "unchecked"].includes(finding.status) && standsAtSeverity(finding, failOn),
  );
}

/** One seat's confirmation makes a finding only disputed, so a gate can open because the others failed or were unsure. */
export function warnOfOpenGate({ status, gate, findings = [] }: Audit): string | undefined {
  const failOn = gate?.fail_on;
  if (failOn === undefined) return undefined;
  const ids = findings
    .filter((finding) => finding.status === "disputed" && standsAtSeverity(finding, failOn))
    .filter(({ verdicts }) => verdicts.every(({ verdict }) => verdict === "confirm" || verdict === "unsure"))
    .map(({ id }) => id);
  if (ids.length === 0) return undefined;
  const advice =
    status === "partial" ? "Resume the run, or use --strict to fail a partial one." : "Check that yourself.";
  return `One seat confirmed ${listed(ids)} and none objected, but it takes two to close the gate. ${advice}`;
}

function explainBlockingFindings(audit: Audit, failOn: Severity): string | undefined {
  const ids = listBlockingFindings(audit, failOn).map(({ id }) => id);
  return ids.length > 0
    ? `${counted(ids.length, "finding")} of ${failOn} severity or worse: ${listed(ids)}.`
    : undefined;
}

function explainLostVote({ tally }: Audit, expected: string): string | undefined {
  const { leader, tie_broken, counts = {}, abstained = [] } = tally.at(-1) ?? {};
  const refusal = `"${expected}" did not win the last round outright`;
  // A tie that the track record broke is not an outright win.
  if (!leader || answerKey(leader) !== answerKey(expected) || tie_broken) return `${refusal}.`;
  const votes = counts[leader] ?? 0;
  if (votes > abstained.length) return undefined;
  return `${refusal}: it has ${counted(votes, "vote")}, and ${counted(abstained.length, "seat")} abstained.`;
}

function explainInterruption({ id, status, stopped }: Audit): string | undefined {
  if (status !== "partial" || !stopped || LIMITS.includes(stopped.reason)) return undefined;
  return `the run was interrupted. Finish it with: superbrain resume ${id}`;
}

/** Why a run's gate (--fail-on or --expect) says no. Undefined when it says yes, or the run has none. */
export function explainClosedGate(audit: Audit): string | undefined {
  const { fail_on, expect } = audit.gate ?? {};
  if (fail_on !== undefined) return explainBlockingFindings(audit, fail_on) ?? explainInterruption(audit);
  return expect === undefined ? undefined : (explainLostVote(audit, expect) ?? explainInterruption(audit));
}
