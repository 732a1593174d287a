import { UsageError } from "../../base/errors.js";
import { currentHost, type Host } from "../../base/host.js";
import type { Request } from "../../config/request-schema.js";
import { type ConsultInput, planConsultation } from "../../consult/plan.js";
import { findUnreadStdin, requestFromFlags } from "../../consult/request.js";
import { buildFirstPrompt } from "../../table/prompts.js";
import { refuseInsideSeat } from "../../table/seating.js";
import type { BaselineFlags, LimitFlags, ResultFlags, TableFlags } from "./flags.js";
import { parseBaseline, parseTableOptions } from "./flags.js";
import { announceMaterial, previewPlan, runPlan } from "./run-plan.js";

export interface ConsultFlags extends BaselineFlags, TableFlags, LimitFlags, ResultFlags {
  request?: string;
  context?: string;
  constraint?: string[];
  file?: string[];
  diff?: string | true;
  staged?: boolean;
  path?: string[];
  exclude?: string[];
  encoding?: string;
  choice?: string[];
  shortAnswer?: boolean;
  language?: string;
  expect?: string;
  dryRun?: boolean;
  detach?: boolean;
}

export async function parseConsultOptions(
  question: string | undefined,
  flags: ConsultFlags,
  openStdin: () => AsyncIterable<Buffer>,
  host: Host,
): Promise<ConsultInput & { request: Request }> {
  if (question === undefined && flags.request === undefined && typeof flags.diff === "string") {
    throw new UsageError(
      "bad_usage",
      `There is no question: "${flags.diff}" was taken as the revision for --diff.`,
      "Put the question before --diff.",
    );
  }
  const baseline = parseBaseline(flags);
  const asked = await requestFromFlags(
    { ...flags, question, constraints: flags.constraint, files: flags.file, paths: flags.path, choices: flags.choice },
    openStdin,
    host,
  );
  return { ...asked, ...parseTableOptions(flags), diff: flags.diff, expect: flags.expect, baseline };
}

/** `consult`, or `follow-up` when `earlier` names a run. */
export async function consult(question: string | undefined, flags: ConsultFlags, earlier?: string): Promise<void> {
  const host = currentHost();
  refuseInsideSeat(host);
  const options = await parseConsultOptions(question, flags, () => process.stdin, host);
  const plan =
    earlier === undefined
      ? await planConsultation(options, host)
      : await (await import("./follow-up.js")).planChosenFollowUp(earlier, options, host);
  const unread = findUnreadStdin({ question, request: flags.request }, options.request);
  if (unread) plan.header.skipped = [unread, ...(plan.header.skipped ?? [])];

  if (flags.dryRun) return previewPlan(plan, [buildFirstPrompt(plan.header)], flags, host);
  announceMaterial(plan);
  await runPlan(plan, flags, host);
}
