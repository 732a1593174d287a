import { UsageError } from "../base/errors.js";
import { STEPS, wordHint } from "../base/hint.js";
import type { Host } from "../base/host.js";
import { findRepository } from "../base/repository.js";
import { listed } from "../base/text.js";
import { createMasker } from "../privacy/secrets.js";
import { amendRun } from "../runs/amend-run.js";
import type { Audit } from "../runs/audit.js";
import type { Decision, Finding } from "../runs/findings/schema.js";
import { type ChosenRun, chooseRun, findLastRun, type RunTarget } from "../runs/last-run.js";
import { findRun } from "../runs/stored-run.js";
import { requireReview } from "./again.js";

const REVIEW_TARGET: RunTarget = {
  noun: "review",
  hint: wordHint`Start one with: ${STEPS.review}`,
  kinds: ["review"],
};

/** Every review has an F1, so a decision on another repository's review would succeed, and open its gate. */
export function chooseReview(reference: string, host: Host): ChosenRun {
  const chosen = chooseRun(reference, REVIEW_TARGET, host);
  if (!chosen.notice) return chosen;
  const here = findRepository(host.cwd);
  const own = findLastRun(host, { ...REVIEW_TARGET, appliesTo: ({ repository }) => repository === here });
  if (!own) return chosen;
  throw new UsageError("bad_usage", chosen.notice, `Give an id. The last review of this repository is ${own.id}.`);
}

/** By its id, or by the id of a duplicate of it. "f3" and "3" mean F3. */
function findFinding({ id: runId, findings = [], fixed = [] }: Audit, name: string): Finding {
  const id = `F${name.replace(/^f/i, "")}`;
  const finding = [...findings, ...fixed].find((one) => one.id === id || one.duplicates?.includes(id));
  if (finding) return finding;
  const ids = findings.map((one) => one.id);
  const hint = ids.length > 0 ? `It has ${listed(ids)}.` : "It has no findings.";
  throw new UsageError("not_found", `Review ${runId} has no finding "${name}".`, hint);
}

/** Records that the user dismisses or accepts a finding. A later decision replaces it; the journal keeps both. */
export async function recordDecision(
  id: string,
  name: string,
  { decision, reason }: Decision,
  host: Host,
): Promise<{ audit: Audit; finding: Finding }> {
  const run = findRun(id, host);
  const before = run.audit;
  requireReview(before);
  const chosen = findFinding(before, name);
  // A report's key outlasts the ids, which a resume may give anew after a kill.
  const report = before.finding_groups?.find((group) => group.id === chosen.id)?.reports[0] ?? "";
  const masked = reason?.trim() ? createMasker(host.env)(reason.trim()).text : undefined;
  const audit = await amendRun(run, { type: "finding_decided", report, decision, reason: masked });
  return { audit, finding: findFinding(audit, chosen.id) };
}
