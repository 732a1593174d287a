import * as z from "zod";
import { usageSchema } from "../seats/events.js";
import { callInputSchema, callResultSchema } from "./call.js";
import { reviewResultSchema } from "./findings/schema.js";
import { baselineSchema, fileFactsSchema, runFacts, runSeatSchema, stopSchema, verdictSchema } from "./header.js";
import { pointSchema } from "./points/schema.js";

export const attemptSchema = z.object({
  id: z.string().describe("The call's id, which its attempts share."),
  stage: z.string(),
  round: z.number(),
  part: z.number().optional().describe("The part of a change that the call is about."),
  started_at: z.string(),
  running: z.literal(true).optional().describe("The call has not ended yet."),
  duration_unknown: z.literal(true).optional().describe("The run was killed, so duration_ms is only a lower bound."),
  ...callInputSchema.omit({ prompt: true }).shape,
  ...callResultSchema.shape,
});
export type Attempt = z.infer<typeof attemptSchema>;

const roundSchema = attemptSchema.extend({ attempts: z.array(attemptSchema).optional().describe("Earlier attempts.") });
export type Round = z.infer<typeof roundSchema>;

const auditSeatSchema = runSeatSchema.extend({ rounds: z.array(roundSchema) });
export type AuditSeat = z.infer<typeof auditSeatSchema>;

const tallySchema = z.object({
  round: z.number(),
  counts: z.record(z.string(), z.number()),
  leader: z.string().nullable().describe("Null for a tie, or when every seat abstained."),
  abstained: z.array(z.string()),
  tie_broken: z.literal(true).optional().describe("The seats' recorded accuracy decided the leader."),
});
export type Tally = z.infer<typeof tallySchema>;

export const statusSchema = z.enum(["running", "complete", "partial", "failed"]);
export type Status = z.infer<typeof statusSchema>;

export const auditSchema = z.object({
  schema_version: z.literal(1),
  ...runFacts,
  status: statusSchema.describe("About the process, never about whether the answer is right."),
  stopped: stopSchema.optional().describe("What ended the run early."),
  started_at: z.string(),
  finished_at: z.string().nullable(),
  duration_ms: z.number().describe("Time spent running, over all resumes."),
  baseline: baselineSchema
    .extend({ text: z.string().optional().describe("Shown once there is a verdict.") })
    .nullable(),
  files: z.array(fileFactsSchema),
  seats: z.array(auditSeatSchema),
  chair: auditSeatSchema.optional(),
  tally: z.array(tallySchema),
  ...reviewResultSchema.partial().shape,
  points: z.array(pointSchema).optional().describe("Of an open question: its seats' claims, and their verdicts."),
  round_2_skipped: z
    .literal(true)
    .optional()
    .describe('With rounds "auto", round 1 was unanimous, so planned_rounds is 1.'),
  weights: z.record(z.string(), z.number()).optional(),
  usage: usageSchema.optional().describe("Summed over every attempt that reported it."),
  cost_usd: z.number().optional().describe("Summed over every attempt that has one."),
  cost_estimated: z.boolean().optional().describe("Some of cost_usd is an estimate at API rates."),
  warnings: z.array(z.string()),
  unsaved: z
    .literal(true)
    .optional()
    .describe("The state folder lacks some of this run, so this output is its only whole copy."),
  diagnosis: z.object({ message: z.string(), hint: z.string() }).optional(),
  resumes: z
    .array(
      z.object({
        at: z.string(),
        kept: z.array(z.object({ seat: z.string(), round: z.number(), part: z.number().optional() })),
      }),
    )
    .optional()
    .describe("Each resume, with the finished calls that it did not make again."),
  verdict: verdictSchema.extend({ at: z.string() }).optional(),
});
export type Audit = z.infer<typeof auditSchema>;
