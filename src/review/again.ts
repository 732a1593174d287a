import { UsageError } from "../base/errors.js";
import { OPTIONS, STEPS, wordHint } from "../base/hint.js";
import type { Host } from "../base/host.js";
import { findRepository } from "../base/repository.js";
import type { Attachment } from "../material/material.js";
import type { Audit } from "../runs/audit.js";
import type { EarlierFinding, Finding } from "../runs/findings/schema.js";
import type { RunHeader } from "../runs/header.js";
import { findLastRun } from "../runs/last-run.js";
import { stillRunning } from "../runs/reopen-run.js";
import type { StoredRun } from "../runs/run-reader.js";
import { findRun } from "../runs/stored-run.js";
import { createLocator } from "./locate.js";
import type { Target } from "./target.js";

export function requireReview({ id, kind }: Audit): void {
  if (kind === "review") return;
  throw new UsageError("bad_usage", `Run ${id} is not a review.`, wordHint`Find one with: ${STEPS.listReviews}`);
}

/** In `review --again main`, the option takes the word that was meant as the target. */
function findNamedRun(id: string, host: Host): StoredRun {
  try {
    return findRun(id, host);
  } catch (error) {
    if (!(error instanceof UsageError) || error.code !== "not_found") throw error;
    throw new UsageError(
      error.code,
      error.message,
      wordHint`${OPTIONS.again} takes a review's id. To name a target, ${{ shell: "put it before --again", mcp: "use target" }}.`,
    );
  }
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
  const { audit } = findNamedRun(id, host);
  requireReview(audit);
  if (audit.status === "running") throw stillRunning(audit.id);
  return audit;
}

/** An open finding that a failed review could not examine must not drop out. */
function isCarried({ status, since, user }: Finding): boolean {
  return status === "confirmed" || user !== undefined || (status === "unchecked" && since === "open");
}

/** The files of the findings that a review could not examine, although it left none of them out. */
function listPathsAlreadyBelow({ findings = [], finding_groups = [], skipped = [] }: Audit): string[] {
  const unseen = new Set(finding_groups.filter(({ part }) => part === undefined).map(({ id }) => id));
  const paths = findings.flatMap(({ id, path }) => (unseen.has(id) && path ? [path] : []));
  return paths.filter((path) => !skipped.some((file) => file.path === path));
}

/**
 * Seats that cannot see a file would reject its finding, which would then pass for fixed. They cannot see one that is
 * left out, or one whose change now lies below the base, as after a push. A file that was deleted or restored is judged.
 */
async function listHiddenPaths(earlier: Audit, { change, listChangedBelow }: Target): Promise<Set<string>> {
  const skipped = change.skipped.map(({ path }) => path);
  const below = earlier.review?.base && (await listChangedBelow?.(earlier.review.base));
  if (!below) return new Set(skipped);
  const shown = new Set(change.files.flatMap(({ path, oldPath }) => [path, oldPath]));
  const candidates = [...below, ...listPathsAlreadyBelow(earlier)];
  return new Set([...skipped, ...candidates.filter((path) => !shown.has(path))]);
}

/** Places an earlier review's findings in today's code, where their lines may have moved. */
export async function carryFindings(
  earlier: Audit,
  target: Target,
  attachments: readonly Attachment[],
): Promise<EarlierFinding[]> {
  const { findings = [] } = earlier;
  const hidden = await listHiddenPaths(earlier, target);
  const locate = createLocator(attachments, () => undefined);
  return findings.map((finding) => {
    const { id, title, why, fix, severity, fingerprint, user } = finding;
    const { code, ...place } = locate(finding);
    const pieces = attachments.filter(({ kind, path }) => kind === "diff" && path === place.path);
    const piece = pieces.findLast(({ diff }) => (diff?.hunks[0]?.start ?? 0) <= (place.line ?? 0)) ?? pieces[0];
    const isHidden = finding.path !== undefined && hidden.has(finding.path);
    const { path, line, quote } = finding;
    return {
      ...{ id, title, why, fix, severity, fingerprint, user },
      ...(isHidden ? { path, line, quote } : { ...place, part: piece?.part ?? 1 }),
      carried: isCarried(finding),
    };
  });
}
