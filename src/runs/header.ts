import * as z from "zod";
import { requestSchema } from "../config/request-schema.js";
import { limitsSchema, overridesSchema } from "../config/schema.js";
import { IMAGE_TYPES } from "../material/material.js";
import { effortSchema } from "../seats/schemas/common.js";
import { earlierFindingSchema, reviewFactsSchema, severitySchema } from "./findings/schema.js";

export const runSeatSchema = z.object({
  id: z.string(),
  label: z.string(),
  kind: z.string(),
  model: z.string().optional().describe("The model that was asked for."),
  hash: z.string().optional().describe("Of the seat's definition; resume refuses a seat whose hash has changed."),
});
export type RunSeat = z.infer<typeof runSeatSchema>;

const attachment = {
  kind: z.enum(["file", "diff", "stdin", "commits", "guidelines", "event"]),
  path: z.string(),
  sha256: z.string(),
  bytes: z.number(),
  part: z.number().optional().describe("In a review, the part that it belongs to."),
  first_line: z.number().optional().describe("Set when only some lines were sent: the number of the first."),
};

const diffLayoutSchema = z.object({
  status: z.enum(["added", "deleted", "modified", "renamed"]),
  old_path: z.string().optional(),
  line_count: z.number().optional(),
  remarks: z.array(z.string()),
  hunks: z.array(z.object({ start: z.number(), marks: z.string() })),
});
const attachmentSchema = z.object({ ...attachment, text: z.string(), diff: diffLayoutSchema.optional() });

export const imageFactsSchema = z.object({
  kind: z.literal("image"),
  path: z.string(),
  sha256: z.string().regex(/^[0-9a-f]{64}$/),
  bytes: z.number(),
  media_type: z.enum(IMAGE_TYPES),
  width: z.number(),
  height: z.number(),
  sent_to: z.array(z.string()).describe("The ids of the seats that get the image when they are asked."),
  not_sent_to: z.array(z.string()).describe("The ids of the seats that take no images, and are told of it."),
});
export type ImageFacts = z.infer<typeof imageFactsSchema>;

/** Where the material came from, so that a follow-up can tell whether it has changed. */
const materialSourceSchema = z.object({
  /** The folder at which the attachments' paths start. */
  folder: z.string(),
  change: z
    .object({
      cwd: z.string(),
      diff: z.union([z.string(), z.literal(true)]).optional(),
      ...requestSchema.pick({ staged: true, paths: true, exclude: true, encoding: true }).shape,
      baseline_sha256: z.string().optional(),
      sha256: z.string(),
    })
    .optional(),
});
export type MaterialSource = z.infer<typeof materialSourceSchema>;

/** What is known of a run before its first call, and stands in its audit record too. */
export const runFacts = {
  id: z.string(),
  kind: z.enum(["consultation", "review", "agent", "thread"]),
  routine: z.string().optional().describe('The routine that started it. Such a run is never "last".'),
  question: z.string(),
  quorum: z.number(),
  planned_rounds: z.number(),
  rounds_auto: z.literal(true).optional().describe("Round 2 is skipped if round 1's tally is unanimous."),
  request: z
    .object(requestSchema.shape)
    .omit({ question: true })
    .optional()
    .describe("The rest of the request, masked."),
  skipped: z
    .array(z.object({ path: z.string(), reason: z.string(), code: z.enum(["generated", "filtered"]).optional() }))
    .optional(),
  notes: z
    .array(z.object({ path: z.string(), note: z.string() }))
    .optional()
    .describe("Material that was sent, but shortened or replaced."),
  masked: z.array(z.object({ where: z.string(), kind: z.string(), count: z.number() })).optional(),
  review: reviewFactsSchema.optional(),
  gate: z
    .object({ fail_on: severitySchema.optional(), expect: z.string().optional() })
    .optional()
    .describe("What makes the command exit with 5."),
  workspace: z.string().optional(),
  repository: z
    .string()
    .optional()
    .describe("The top folder of the repository that the run began in, or else its working folder."),
  seed: z.string().optional().describe("Decides the order in which each seat reads its peers."),
  blind: z.boolean().optional().describe("Seats were not told which round 1 answer was their own."),
  follows: z.string().optional().describe("The run that this one follows up."),
  scripted: z.boolean().optional().describe("The answers came from the demo's script, not from models."),
  config_path: z.string().optional(),
  table: z.string().optional().describe("The config's named table that was asked."),
  effort: effortSchema.optional().describe("The effort that the caller asked of every seat."),
  default_seats: z
    .boolean()
    .optional()
    .describe("Nobody chose the seats: they are the default CLIs, installed or not."),
  limits: limitsSchema.optional().describe("The limits in force when the run began."),
  metadata: z.record(z.string(), z.unknown()).optional().describe("The caller's own notes; no seat sees them."),
};

export const fileFactsSchema = z.discriminatedUnion("kind", [z.object(attachment), imageFactsSchema]);
export const baselineSchema = z.object({ sha256: z.string(), sealed_at: z.string() });

export const runHeaderSchema = z.object({
  ...runFacts,
  seats: z.array(runSeatSchema),
  chair: runSeatSchema.optional(),
  baseline: baselineSchema.optional(),
  attachments: z.array(attachmentSchema).optional(),
  images: z.array(imageFactsSchema).optional(),
  /** The word in this run's labels, as in "Peer A". A run that records none uses "Peer". */
  peer_word: z.string().regex(/^\w+$/).optional(),
  /** Groups of seats that name no model and start the same program in the same way. */
  same_default_model: z.array(z.array(z.string())).optional(),
  material_source: materialSourceSchema.optional(),
  /** The earlier questions and answers that a follow-up carries, oldest first, with names redacted. */
  exchanges: z.array(z.string()).optional(),
  dropped_exchanges: z.number().optional(),
  /** Version 0.1.0 stored the exchanges as this one text. */
  earlier: z.string().optional(),
  earlier_findings: z.array(earlierFindingSchema).optional(),
  /** The --seat arguments, which name presets and configured seats and never a program. */
  seat_specs: z.array(z.string()).optional(),
  chair_spec: z.string().optional(),
  overrides: overridesSchema.optional(),
  /** The right answer, if the caller knows it. No seat sees it. */
  expected: z.string().optional(),
});
export type RunHeader = z.infer<typeof runHeaderSchema>;

export const verdictSchema = z.object({
  text: z.string().optional().describe("The caller's decision."),
  answer: z.string().optional().describe("The right answer."),
  sided_with: z.array(z.string()).optional().describe("The seats that the caller agreed with."),
});
export type Verdict = z.infer<typeof verdictSchema>;

export const stopSchema = z.object({
  reason: z.enum(["signal", "cancelled", "total_timeout", "owner_died", "too_few_seats", "storage", "max_cost"]),
  message: z.string(),
});
export type Stop = z.infer<typeof stopSchema>;
