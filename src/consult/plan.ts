import { randomBytes } from "node:crypto";
import type { Host } from "../base/host.js";
import { chooseLabelWord, findLabels } from "../base/peer-labels.js";
import { findRepository } from "../base/repository.js";
import { stateFolder } from "../base/state-folder.js";
import { checked, documentOf } from "../config/check.js";
import { type Config, chooseTable, loadConfig } from "../config/config.js";
import { checkRequest } from "../config/request.js";
import type { Request } from "../config/request-schema.js";
import { type Overrides, overridesSchema } from "../config/schema.js";
import { seatFromSpec } from "../config/seats.js";
import type { Masked } from "../material/material.js";
import type { Masker } from "../privacy/secrets.js";
import type { RunHeader } from "../runs/header.js";
import { maskedCopy } from "../runs/journal-masking.js";
import { nextRunId } from "../runs/run-id.js";
import type { Baseline, Plan } from "../table/plan.js";
import { subjectMatter } from "../table/request-text.js";
import { groupByDefaultModel, maskerFor, refuseInsideSeat, runSeatOf } from "../table/seating.js";
import { settleLimits } from "../table/time-limits.js";
import { checkWorkspace } from "../table/workspace.js";
import { refuseQuotedBaseline, sealBaseline } from "./baseline.js";
import { type CarriedMaterial, planMaterial } from "./material.js";

export interface ConsultOptions {
  /** Checked here against the request's schema. */
  request: unknown;
  /** What `-` among the request's files stands for. */
  stdin?: Buffer | AsyncIterable<Buffer> | undefined;
  diff?: string | true | undefined;
  /** Material may come only from inside this folder. */
  root?: string | undefined;
  workspace?: string | undefined;
  baseline?: { path: string } | { text: string } | undefined;
  config?: string | undefined;
  /** `NAME[:MODEL]` of presets or configured seats, in place of the config's table. */
  seats?: string[] | undefined;
  chair?: string | undefined;
  rounds?: 1 | 2 | undefined;
  blind?: boolean | undefined;
  seed?: string | undefined;
  overrides?: Overrides | undefined;
  /** The right answer, recorded as the outcome when the run ends. No seat sees it. */
  expected?: string | undefined;
  metadata?: Record<string, unknown> | undefined;
}

/** What a follow-up or the demo brings to a plan beyond a caller's options. */
export type Carried = CarriedMaterial & Pick<RunHeader, "exchanges" | "dropped_exchanges" | "follows" | "scripted">;

function maskRequest(
  { files, schema_version, output_schema, ...words }: Request,
  mask: Masker,
): { request: Request; masked: Masked[] } {
  const masked = Object.entries(words).flatMap(([where, value]) =>
    mask([value].flat().join("\n")).found.map((found) => ({ where, ...found })),
  );
  return {
    request: {
      ...(masked.length > 0 ? maskedCopy(words, mask) : words),
      output_schema: maskedCopy(output_schema, mask),
    },
    masked,
  };
}

export function forbiddenPaths(baseline: Baseline | undefined, host: Host): string[] {
  return [stateFolder(host), ...(baseline?.path ? [baseline.path] : [])];
}

export async function planWithConfig(
  options: ConsultOptions,
  config: Config,
  host: Host,
  carried: Carried = {},
): Promise<Plan> {
  refuseInsideSeat(host);
  const given = checkRequest(documentOf(options.request, "The request", "bad_request"));
  const overrides = checked(overridesSchema, documentOf(options.overrides ?? {}, "The limits", "bad_usage"));
  const seats = chooseTable(config, options.seats);
  const chair = options.chair === undefined ? undefined : seatFromSpec(options.chair, [...seats, ...config.seats]);
  const planned_rounds = options.rounds ?? 2;
  const settled = settleLimits({ seats, chair, callsInRow: planned_rounds }, config.limits, overrides);
  const { limits } = settled;
  const everyone = chair ? [...seats, chair] : seats;
  if (given.output_schema) (await import("../table/output-schema.js")).compileOutputSchema(given.output_schema);

  const { baseline, seal } = options.baseline ? sealBaseline(options.baseline, host) : {};
  const forbidden = forbiddenPaths(baseline, host);
  const workspace =
    options.workspace === undefined ? undefined : checkWorkspace(options.workspace, everyone, forbidden, host);
  const mask = maskerFor(everyone, host);
  const {
    request: { question, ...request },
    masked,
  } = maskRequest(given, mask);
  const { stdin, diff, root } = options;
  const inputs = { stdin, diff, root, forbidden, baselineSha256: seal?.sha256, mask };
  const material = await planMaterial(given, inputs, limits.max_request_chars, carried, host);

  const id = nextRunId(host);
  const header: RunHeader = {
    id,
    kind: "consultation",
    question,
    quorum: config.quorum,
    planned_rounds,
    request,
    seats: seats.map((seat) => runSeatOf(seat, id)),
    chair: chair && runSeatOf(chair, id),
    same_default_model: groupByDefaultModel(seats),
    baseline: seal,
    ...carried,
    attachments: material.attachments,
    material_source: material.source,
    skipped: material.skipped,
    notes: material.notes.length > 0 ? material.notes : undefined,
    masked: [...masked, ...material.masked],
    workspace,
    repository: findRepository(host.cwd),
    seed: options.seed ?? randomBytes(8).toString("hex"),
    blind: options.blind || undefined,
    config_path: config.path,
    seat_specs: options.seats?.length ? options.seats : undefined,
    chair_spec: options.chair,
    limits,
    overrides,
    expected: options.expected,
    metadata: maskedCopy(options.metadata, mask),
  };
  // Earlier answers talk of their peers as a matter of course, so only what looks like a label counts there.
  header.peer_word = chooseLabelWord([subjectMatter(header), ...findLabels(header.earlier ?? "")].join("\n"));
  if (baseline) refuseQuotedBaseline(subjectMatter(header), baseline);
  return { header, ...settled, baseline, warnings: [...material.warnings, ...(settled.warnings ?? [])] };
}

/** Checks everything and gathers the material. Whatever is wrong is a UsageError, and nothing has been sent. */
export async function planConsultation(options: ConsultOptions, host: Host): Promise<Plan> {
  return planWithConfig(options, loadConfig(options.config, host), host);
}
