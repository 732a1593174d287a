import { UsageError } from "../base/errors.js";
import type { Host } from "../base/host.js";
import { chooseLabelWord, findLabels } from "../base/peer-labels.js";
import { wrapValue } from "../config/check.js";
import { type Config, loadConfig } from "../config/config.js";
import { checkRequest } from "../config/request.js";
import type { Request } from "../config/request-schema.js";
import { DEFAULT_LIMITS } from "../config/schema.js";
import type { Masked } from "../material/material.js";
import type { Masker } from "../privacy/secrets.js";
import type { RunHeader } from "../runs/header.js";
import { maskedCopy } from "../runs/journal-masking.js";
import type { Plan } from "../table/plan.js";
import { buildFirstPrompt } from "../table/prompts.js";
import { subjectMatter } from "../table/request-text.js";
import { matchChoice } from "../table/stance.js";
import { addImages } from "./images.js";
import { type CarriedMaterial, planMaterial } from "./material.js";
import { checkBudget } from "./table-budget.js";
import { completePlan, setTable, type TableOptions } from "./table-plan.js";

export interface ConsultInput extends TableOptions {
  /** Checked here against the request's schema. */
  request: unknown;
  /** What `-` among the request's files stands for. */
  stdin?: Buffer | AsyncIterable<Buffer> | undefined;
  diff?: string | true | undefined;
  /** Material may come only from inside this folder. */
  root?: string | undefined;
  /** The choice that must win for the gate to open. */
  expect?: string | undefined;
  /** The right answer, recorded as the outcome when the run ends. No seat sees it. */
  expected?: string | undefined;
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

function checkExpectedChoice(expect: string, { choices, short_answer }: Omit<Request, "question">): string {
  const match = choices ? matchChoice(expect, choices) : short_answer && expect.trim();
  if (match) return match;
  const hint = choices
    ? `Use one of the choices, or its letter: ${choices.join(", ")}.`
    : "Give the options with --choice.";
  throw new UsageError("bad_usage", `--expect "${expect}" is not among the choices.`, hint);
}

/** A plan that has not been held against the limit on cost, which the lines of a batch share. */
export async function draftPlan(
  options: ConsultInput,
  config: Config,
  host: Host,
  carried: Carried = {},
): Promise<Plan> {
  const table = setTable(options, config, host);
  const { mask, forbidden, seal } = table;
  const given = checkRequest(wrapValue(options.request, "The request", "bad_request"));
  if (given.output_schema) (await import("../table/output-schema.js")).compileOutputSchema(given.output_schema);
  const {
    request: { question, ...request },
    masked,
  } = maskRequest(given, mask);
  const gate = options.expect === undefined ? undefined : { expect: checkExpectedChoice(options.expect, request) };
  const { stdin, diff, root } = options;
  const inputs = { stdin, diff, root, forbidden, baselineSha256: seal?.sha256, mask };
  const maxChars =
    table.overrides.max_request_chars ?? table.limits.max_request_chars ?? DEFAULT_LIMITS.max_request_chars;
  const material = await planMaterial(given, inputs, maxChars, carried, host);

  const subject = {
    kind: "consultation" as const,
    question,
    request,
    ...carried,
    images: undefined,
    attachments: material.attachments,
    material_source: material.source,
    skipped: material.skipped,
    notes: material.notes.length > 0 ? material.notes : undefined,
    masked: [...masked, ...material.masked],
    gate,
    expected: options.expected,
  };
  const plan = completePlan(table, subject, material.warnings, host);
  const { header } = plan;
  // Earlier answers talk of their peers as a matter of course, so only what looks like a label counts there.
  header.peer_word = chooseLabelWord(
    [subjectMatter(header), ...findLabels(header.exchanges?.join("\n") ?? "")].join("\n"),
  );
  return addImages(plan, material.images, host);
}

export async function planWithConfig(
  options: ConsultInput,
  config: Config,
  host: Host,
  carried: Carried = {},
): Promise<Plan> {
  const plan = await draftPlan(options, config, host, carried);
  return checkBudget(plan, () => [buildFirstPrompt(plan.header)], host);
}

/** Checks everything and gathers the material. Whatever is wrong is a UsageError, and nothing has been sent. */
export async function planConsultation(options: ConsultInput, host: Host): Promise<Plan> {
  return planWithConfig(options, loadConfig(options.config, host), host);
}
