import { loadEncoding } from "../base/decode.js";
import { UsageError } from "../base/errors.js";
import type { Host } from "../base/host.js";
import { grouped } from "../base/text.js";
import { type Config, loadConfig } from "../config/config.js";
import type { ConfiguredTable } from "../config/parse.js";
import { findTable } from "../config/tables.js";
import { checkBudget } from "../consult/table-budget.js";
import { completePlan, setTable, type TableOptions } from "../consult/table-plan.js";
import { packCommits } from "../material/change/commits.js";
import { hashChange } from "../material/change/gather.js";
import { splitIntoParts } from "../material/change/parts.js";
import { findProgram } from "../process/executable.js";
import type { Severity } from "../runs/findings/severity.js";
import type { MaterialSource } from "../runs/header.js";
import { isCliSeat } from "../seats/seat.js";
import type { Plan } from "../table/plan.js";
import { carryFindings, findEarlierReview } from "./again.js";
import { packGuidelines } from "./guidelines.js";
import { listFindPrompts } from "./prompts.js";
import { gatherTarget, type Target, type TargetOptions } from "./target.js";

export interface ReviewInput extends TableOptions, TargetOptions {
  paths?: string[] | undefined;
  exclude?: string[] | undefined;
  encoding?: string | undefined;
  /** Nothing outside this folder is read. */
  root?: string | undefined;
  focus?: string | undefined;
  language?: string | undefined;
  /** The review to continue; true for this branch's last. */
  again?: string | true | undefined;
  failOn?: Severity | undefined;
  partChars?: number | undefined;
  maxParts?: number | undefined;
}

const DEFAULT_PART_CHARS = 120_000;
const DEFAULT_MAX_PARTS = 8;
const COMMITS_CHARS = 8000;
const MAX_FOCUS_CHARS = 10_000;

/** With no config, a missing default CLI is no failure. With too few for a table, the run says how to get more. */
function chooseInstalledSeats({ hasDefaultSeats, seats, quorum }: ConfiguredTable, host: Host): string[] | undefined {
  if (!hasDefaultSeats) return undefined;
  const installed = seats.filter((seat) => isCliSeat(seat) && findProgram(seat.executable, host));
  return installed.length >= quorum ? installed.map(({ id }) => id) : undefined;
}

function refuseLongFocus(focus = ""): void {
  if (focus.length <= MAX_FOCUS_CHARS) return;
  const message = `--focus has ${grouped(focus.length)} characters, and the limit is ${grouped(MAX_FOCUS_CHARS)}.`;
  throw new UsageError("bad_usage", message, "Shorten it. Rules that always hold belong in REVIEW.md.");
}

/** Lets a follow-up tell whether the change is still the one that was reviewed. */
function recordSource(
  { change, selection }: Target,
  { paths, exclude, encoding }: ReviewInput,
  baseline_sha256: string | undefined,
  { cwd }: Host,
): MaterialSource | undefined {
  if (!selection || change.top === undefined) return undefined;
  const asked = { cwd, ...selection, paths, exclude, encoding, baseline_sha256 };
  return { folder: change.top, change: { ...asked, sha256: hashChange(change) } };
}

/** Checks everything and gathers the change. Whatever is wrong is a UsageError, and nothing has been sent. */
export async function planReview(
  options: ReviewInput,
  host: Host,
  config: Config = loadConfig(options.config, host),
): Promise<Plan> {
  const {
    paths,
    exclude,
    root,
    language,
    again,
    failOn,
    partChars = options.overrides?.max_request_chars ?? DEFAULT_PART_CHARS,
    maxParts = DEFAULT_MAX_PARTS,
  } = options;
  refuseLongFocus(options.focus);
  const table = setTable(
    {
      ...options,
      seats: options.seats?.length ? options.seats : chooseInstalledSeats(findTable(config, options.table), host),
    },
    config,
    host,
  );
  const { mask, forbidden, seal } = table;
  const encoding = options.encoding === undefined ? undefined : await loadEncoding(options.encoding);
  const target = await gatherTarget(
    options,
    { mask, forbidden, paths, exclude, root, encoding, baselineSha256: seal?.sha256 },
    host,
  );
  const { change } = target;

  const parts = splitIntoParts(change, { partChars, maxParts });
  const commits = packCommits(change.commits, COMMITS_CHARS);
  const guidelines = target.guidelines && packGuidelines(target.guidelines, mask);
  const attachments = [
    ...(guidelines ? [guidelines.attachment] : []),
    ...(commits.attachment ? [commits.attachment] : []),
    ...parts.flatMap((part, index) => part.attachments.map((attachment) => ({ ...attachment, part: index + 1 }))),
  ];
  const notes = [
    ...change.notes,
    ...parts.flatMap((part) => part.notes),
    ...(commits.note ? [commits.note] : []),
    ...(guidelines?.notes ?? []),
  ];
  const focus = mask(options.focus?.trim() ?? "");
  const earlier = again === undefined ? undefined : findEarlierReview(again, target, host, options.routine?.name);
  const isFirst = again !== undefined && !earlier;

  const plan = completePlan(
    table,
    {
      kind: "review",
      question: mask(`Review of ${target.name}`).text,
      request: { language, paths, exclude },
      review: {
        branch: target.branch,
        base: change.base,
        head: change.head,
        pull_request: target.pullRequest,
        focus: focus.text || undefined,
        continues: earlier?.id,
        first: earlier?.review?.first ?? earlier?.id,
        parts: parts.map((part) => part.paths),
      },
      gate: failOn && { fail_on: failOn },
      attachments,
      material_source: recordSource(target, options, seal?.sha256, host),
      skipped: change.skipped,
      notes: notes.length > 0 ? notes : undefined,
      masked: [
        ...change.masked,
        ...(guidelines?.masked ?? []),
        ...focus.found.map((secret) => ({ where: "focus", ...secret })),
      ],
      earlier_findings: earlier && (await carryFindings(earlier, target, attachments)),
    },
    [...change.warnings, ...(isFirst ? ["This branch has had no review yet, so there is none to continue."] : [])],
    host,
  );
  return checkBudget(plan, () => listFindPrompts(plan.header), host);
}
