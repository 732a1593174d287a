import * as z from "zod";
import { MAX_REQUEST_CHARS } from "../material/material.js";
import { effortSchema, secondsSchema } from "../seats/schemas/common.js";

export const MIN_SEATS = 2;
export const MAX_SEATS = 4;

export const DEFAULT_QUORUM = 2;
export const DEFAULT_LIMITS = {
  seat_timeout_s: 180,
  total_timeout_s: 480,
  max_output_bytes: 2_000_000,
  max_request_chars: 40_000,
};

export const roundsSchema = z
  .literal([1, 2, "auto"])
  .describe('1 stops after the independent answers; "auto" skips round 2 when every vote is the same. By default 2.');
export type Rounds = z.infer<typeof roundsSchema>;

export const limitsSchema = z.strictObject({
  seat_timeout_s: secondsSchema.describe("Seconds for one call; 600 in a review, or at high effort, unless it is set."),
  total_timeout_s: secondsSchema.describe(
    "Seconds for the whole run. Unless it is set, it grows with the calls' limits.",
  ),
  grace_s: secondsSchema
    .or(z.literal(0))
    .optional()
    .describe("Seconds to wait for the rest once the quorum has answered."),
  max_output_bytes: z.int().positive().max(200_000_000).describe("Bytes of stdout and stderr for one call."),
  max_request_chars: z.int().positive().max(MAX_REQUEST_CHARS).describe("Characters in a request, material included."),
  max_cost_usd: z.number().positive().optional().describe("US dollars after which no further call starts."),
});
export type Limits = z.infer<typeof limitsSchema>;

/** What the caller set for this run, over the config. */
export const overridesSchema = limitsSchema
  .omit({ seat_timeout_s: true })
  .extend({ timeout_s: limitsSchema.shape.seat_timeout_s })
  .partial();
export type Overrides = z.infer<typeof overridesSchema>;

const quorumSchema = z.int().min(MIN_SEATS).max(MAX_SEATS);

const tableNameSchema = z
  .string()
  .regex(/^[\p{L}\p{N}][\p{L}\p{N}._-]{0,63}$/u, 'name a table with up to 64 letters, digits, ".", "_" and "-"');

export const tableSchema = z.strictObject({
  seats: z
    .array(z.unknown())
    .optional()
    .describe("As the config's seats, which it may name and extend; by default those."),
  chair: z.unknown().optional().describe("A seat that adds a synthesis, written as an entry of seats is."),
  effort: effortSchema.optional().describe("For each seat that sets none of its own."),
  rounds: roundsSchema.optional(),
  blind: z.boolean().optional().describe("As --blind."),
  quorum: quorumSchema.optional().describe("By default the config's, or the number of seats if that is lower."),
  limits: limitsSchema.partial().optional().describe("Each replaces the config's limit of that name."),
});

/** A seat is checked once `extends` has been applied, by the schema of its kind. */
export const configSchema = z.strictObject({
  $schema: z.string().optional().describe("For editors; ignored."),
  schema_version: z.literal(1).optional().describe("The format's version; 1 when absent."),
  seats: z
    .array(z.unknown())
    .optional()
    .describe("Two to four seats: a preset's name, an object that extends one, or a whole seat. Optional with tables."),
  tables: z.record(tableNameSchema, tableSchema).optional().describe("Named tables for --table. See Tables."),
  quorum: quorumSchema.optional().describe("How many answers a consultation needs."),
  limits: limitsSchema.partial().optional().describe("See Limits."),
  models: z
    .record(z.string(), z.string())
    .optional()
    .describe('Which backend runs a model in a thread, such as {"glm-*": "opencode"}.'),
});
