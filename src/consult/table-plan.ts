// What planning a consultation and planning a review have in common.

import { randomBytes } from "node:crypto";
import { computeHash } from "../base/hash.js";
import type { Host } from "../base/host.js";
import { findRepository } from "../base/repository.js";
import { stateFolder } from "../base/state-folder.js";
import { checked, wrapValue } from "../config/check.js";
import type { Config, ConfiguredTable } from "../config/parse.js";
import { type Overrides, overridesSchema, type Rounds } from "../config/schema.js";
import { chooseTable, type TableChoice, warnOfIgnoredEffort } from "../config/tables.js";
import type { Masker } from "../privacy/secrets.js";
import type { RunHeader } from "../runs/header.js";
import { maskedCopy } from "../runs/journal-masking.js";
import { nextRunId } from "../runs/run-id.js";
import type { Baseline, Plan } from "../table/plan.js";
import { subjectMatter } from "../table/request-text.js";
import { createSeatMasker, groupByDefaultModel, recordSeat, refuseInsideSeat } from "../table/seating.js";
import { measureWorkload, settleLimits } from "../table/time-limits.js";
import { checkWorkspace } from "../table/workspace.js";
import { refuseQuotedBaseline, sealBaseline } from "./baseline.js";

export interface TableOptions extends TableChoice {
  workspace?: string | undefined;
  baseline?: { path: string } | { text: string } | undefined;
  config?: string | undefined;
  rounds?: Rounds | undefined;
  blind?: boolean | undefined;
  seed?: string | undefined;
  overrides?: Overrides | undefined;
  metadata?: Record<string, unknown> | undefined;
  routine?: RoutineOrigin | undefined;
}

/** The routine that starts a run, and the text of the event that made it due. */
export interface RoutineOrigin {
  name: string;
  event?: string | undefined;
}

/** Who will be asked, and what they must not see. */
export interface TableSetting extends ConfiguredTable {
  options: TableOptions;
  config: Config;
  overrides: Overrides;
  baseline: Baseline | undefined;
  seal: RunHeader["baseline"];
  forbidden: string[];
  workspace: string | undefined;
  mask: Masker;
}

export function forbiddenPaths(baseline: Baseline | undefined, host: Host): string[] {
  return [stateFolder(host), ...(baseline?.path ? [baseline.path] : [])];
}

export function setTable(options: TableOptions, config: Config, host: Host): TableSetting {
  refuseInsideSeat(host);
  const overrides = checked(overridesSchema, wrapValue(options.overrides ?? {}, "The limits", "bad_usage"));
  const chosen = chooseTable(config, options);
  const everyone = chosen.chair ? [...chosen.seats, chosen.chair] : chosen.seats;
  const { baseline, seal } = options.baseline ? sealBaseline(options.baseline, host) : {};
  const forbidden = forbiddenPaths(baseline, host);
  const workspace =
    options.workspace === undefined ? undefined : checkWorkspace(options.workspace, everyone, forbidden, host);
  return {
    ...chosen,
    options,
    config,
    overrides,
    baseline,
    seal,
    forbidden,
    workspace,
    mask: createSeatMasker(everyone, host),
  };
}

function attachEvent(
  { attachments = [], masked = [] }: Partial<RunHeader>,
  event: string,
  mask: Masker,
): Pick<RunHeader, "attachments" | "masked"> {
  const { text, found } = mask(event);
  const sha256 = computeHash(event);
  return {
    attachments: [...attachments, { kind: "event", path: "event", text, sha256, bytes: Buffer.byteLength(event) }],
    masked: [...masked, ...found.map((secret) => ({ where: "event", ...secret }))],
  };
}

/** `subject` is what the run is about. Its texts have been masked. */
export function completePlan(
  table: TableSetting,
  subject: Pick<RunHeader, "kind" | "question"> & Partial<RunHeader>,
  warnings: readonly string[],
  host: Host,
): Plan {
  const { options, config, overrides, seats, chair, baseline } = table;
  const rounds = options.rounds ?? table.rounds;
  const planned_rounds = rounds === 1 ? 1 : 2;
  const settled = settleLimits(measureWorkload({ ...subject, planned_rounds }, seats, chair), table.limits, overrides);
  const id = nextRunId(host);
  const { kind, question, ...facts } = subject;
  const header: RunHeader = {
    id,
    kind,
    // `last` looks for this right after the kind.
    routine: options.routine?.name,
    question,
    quorum: table.quorum,
    planned_rounds,
    rounds_auto: rounds === "auto" || undefined,
    seats: seats.map((seat) => recordSeat(seat, id)),
    chair: chair && recordSeat(chair, id),
    same_default_model: groupByDefaultModel(seats),
    baseline: table.seal,
    ...facts,
    ...(options.routine?.event !== undefined && attachEvent(facts, options.routine.event, table.mask)),
    repository: findRepository(host.cwd),
    workspace: table.workspace,
    seed: options.seed ?? randomBytes(8).toString("hex"),
    blind: (options.blind ?? table.blind) || undefined,
    config_path: config.path,
    table: options.table,
    effort: options.effort,
    default_seats: table.hasDefaultSeats || undefined,
    seat_specs: options.seats?.length ? options.seats : undefined,
    chair_spec: options.chair,
    limits: settled.limits,
    overrides,
    metadata: maskedCopy(options.metadata, table.mask),
  };
  const everyone = chair ? [...seats, chair] : seats;
  const instructions = everyone.flatMap((seat) => seat.instructions ?? []);
  if (baseline) refuseQuotedBaseline([subjectMatter(header), ...instructions].join("\n"), baseline);
  const ofTable = [config.ignored ?? [], warnOfIgnoredEffort(everyone, options.effort), settled.warnings ?? []].flat();
  return { header, ...settled, baseline, warnings: [...warnings, ...ofTable] };
}
