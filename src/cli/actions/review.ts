import { UsageError } from "../../base/errors.js";
import { currentHost } from "../../base/host.js";
import { readAll } from "../../consult/request.js";
import { planReview, type ReviewInput } from "../../review/plan.js";
import { listFindPrompts } from "../../review/prompts.js";
import type { Severity } from "../../runs/findings/severity.js";
import { refuseInsideSeat } from "../../table/seating.js";
import {
  type BaselineFlags,
  type LimitFlags,
  parseBaseline,
  parseTableOptions,
  type ResultFlags,
  type TableFlags,
} from "./flags.js";
import { refusePublishingDetached } from "./publish.js";
import { announceMaterial, previewPlan, runPlan } from "./run-plan.js";

export interface ReviewFlags extends BaselineFlags, TableFlags, LimitFlags, ResultFlags {
  staged?: boolean;
  pr?: string;
  path?: string[];
  exclude?: string[];
  encoding?: string;
  focus?: string;
  again?: string | true;
  failOn?: Severity;
  language?: string;
  partChars?: number;
  maxParts?: number;
  dryRun?: boolean;
  detach?: boolean;
}

export async function parseReviewOptions(target: string | undefined, flags: ReviewFlags): Promise<ReviewInput> {
  const { staged, pr, path: paths, exclude, encoding, focus, again, failOn, language, maxParts } = flags;
  return {
    ...parseTableOptions(flags),
    ...(target === "-" ? { patch: await readAll(process.stdin) } : { target }),
    ...{ staged, pr, paths, exclude, encoding, focus, again, failOn, language, maxParts },
    partChars: flags.partChars,
    baseline: parseBaseline(flags),
  };
}

export async function review(target: string | undefined, flags: ReviewFlags): Promise<void> {
  const host = currentHost();
  refuseInsideSeat(host);
  refusePublishingDetached(flags);
  if (flags.post && flags.pr === undefined)
    throw new UsageError("bad_usage", "--post needs a pull request.", "Name one: superbrain review --pr 12 --post");
  const plan = await planReview(await parseReviewOptions(target, flags), host);
  const { header } = plan;
  if (flags.dryRun) return previewPlan(plan, listFindPrompts(header), flags, host);
  announceMaterial(plan);
  await runPlan(plan, flags, host);
}
