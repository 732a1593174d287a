// What every format says about a review as a whole, as plain text.
import { counted, listed } from "../../base/text.js";
import type { Audit } from "../../runs/audit.js";
import { isDismissed } from "../../runs/findings/dismissed.js";
import { FINDING_STATUSES } from "../../runs/findings/statuses.js";

export interface Outcome {
  /** Whether every part of the change had a quorum of reviews. */
  isWhole: boolean;
  /** "2 confirmed, 1 minor" */
  counts: string;
  coverage: string;
  /** Why the counts may be too low. Absent when the review is complete. */
  shortfall?: string | undefined;
}

function countFindings({ findings = [], fixed = [] }: Audit): string[] {
  const kinds = [
    ...findings.map((finding) => (isDismissed(finding) ? "dismissed" : finding.status)),
    ...fixed.map(() => "fixed"),
  ];
  return [...FINDING_STATUSES, "dismissed", "fixed"].flatMap((kind) => {
    const { length } = kinds.filter((other) => other === kind);
    return length > 0 ? `${length} ${kind}` : [];
  });
}

/** Only the codes: an error's message may name the user's folders or account, and this text gets published. */
function listFailures({ seats }: Audit): string[] {
  return seats.flatMap(({ label, rounds }) => {
    const codes = new Set(rounds.flatMap(({ error }) => error?.code.replaceAll("_", " ") ?? []));
    return codes.size > 0 ? `${label} (${[...codes].join(", ")})` : [];
  });
}

function explainShortfall(audit: Audit): string | undefined {
  if (audit.status === "complete") return undefined;
  const lead = {
    running: "This review is still running, so it may lack findings.",
    failed: "This review failed: some or all of the change was not reviewed, so it may lack findings.",
    partial: "This review is partial: not every seat finished.",
  }[audit.status];
  const failures = listFailures(audit);
  return failures.length > 0 ? `${lead} Calls failed for ${listed(failures)}.` : lead;
}

export function describeOutcome(audit: Audit): Outcome {
  const { reviewed = [], not_reviewed: missed = [] } = audit.coverage ?? {};
  const isWhole = audit.status === "complete" || audit.status === "partial";
  const counts = countFindings(audit).join(", ");
  const files = new Set([...reviewed, ...missed.map(({ path }) => path)]).size;
  const reviewers = audit.seats.filter(({ rounds }) => rounds.some(({ ok }) => ok)).map(({ label }) => label);
  const share = reviewed.length === files ? counted(files, "file") : `${reviewed.length} of ${counted(files, "file")}`;
  return {
    isWhole,
    counts: isWhole ? counts || "no findings" : `incomplete${counts && `, with ${counts} so far`}`,
    coverage: reviewed.length > 0 ? `${listed(reviewers)} reviewed ${share}.` : "No file was reviewed.",
    shortfall: explainShortfall(audit),
  };
}
