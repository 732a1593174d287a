import { UsageError } from "../base/errors.js";
import { STEPS, wordHint } from "../base/hint.js";
import type { Host } from "../base/host.js";
import { findRepository } from "../base/repository.js";
import type { Attachment, Skipped } from "../material/material.js";
import type { Audit } from "../runs/audit.js";
import type { EarlierFinding, Finding } from "../runs/findings/schema.js";
import type { RunHeader } from "../runs/header.js";
import { findLastRun } from "../runs/last-run.js";
import { stillRunning } from "../runs/reopen-run.js";
import { findRun } from "../runs/stored-run.js";
import { createLocator } from "./locate.js";
import type { Target } from "./target.js";

export function requireReview({ id, kind }: Audit): void {
  if (kind === "review") return;
  throw new UsageError("bad_usage", `Run ${id} is not a review.`, wordHint`Find one with: ${STEPS.listReviews}`);
}

/** The review that `--again` continues: the one named, or else this branch's last. Undefined if it has had none. */
export function findEarlierReview(
  again: string | true,
  { branch, pullRequest }: Target,
  host: Host,
  routine?: string,
): Audit | undefined {
  const repository = findRepository(host.cwd);
  const isOfThisBranch = ({ review, scripted, repository: where }: RunHeader): boolean =>
    pullRequest
      ? review?.pull_request?.url === pullRequest.url
      : !scripted && !review?.pull_request && where === repository && review?.branch === branch;
  const id =
    again === true || again === "last"
      ? findLastRun(host, { kinds: ["review"], appliesTo: isOfThisBranch }, routine)?.id
      : again;
  if (id === undefined) return undefined;
  const { audit } = findRun(id, host);
  requireReview(audit);
  if (audit.status === "running") throw stillRunning(audit.id);
  return audit;
}

/** An open finding that a failed review could not examine must not drop out. */
function isCarried({ status, since, user }: Finding): boolean {
  return status === "confirmed" || user !== undefined || (status === "unchecked" && since === "open");
}

/** Places an earlier review's findings in today's code, where their lines may have moved. */
export function carryFindings(
  { findings = [] }: Audit,
  attachments: readonly Attachment[],
  skipped: readonly Skipped[],
): EarlierFinding[] {
  const locate = createLocator(attachments, () => undefined);
  return findings.map((finding) => {
    const { id, title, why, fix, severity, fingerprint, user } = finding;
    const { code, ...place } = locate(finding);
    const pieces = attachments.filter(({ kind, path }) => kind === "diff" && path === place.path);
    const piece = pieces.findLast(({ diff }) => (diff?.hunks[0]?.start ?? 0) <= (place.line ?? 0)) ?? pieces[0];
    // Seats that cannot see a file would reject its finding, which would then pass for fixed.
    const isHidden = skipped.some(({ path }) => path === finding.path);
    const { path, line, quote } = finding;
    return {
      ...{ id, title, why, fix, severity, fingerprint, user },
      ...(isHidden ? { path, line, quote } : { ...place, part: piece?.part ?? 1 }),
      carried: isCarried(finding),
    };
  });
}
