import * as z from "zod";
import { seatErrorSchema, turnFactsSchema } from "../seats/events.js";
import { findingReportSchema, findingVerdictSchema } from "./findings/schema.js";
import { pointVerdictSchema } from "./points/schema.js";

export const stanceSchema = z.object({
  position: z.string().optional().describe("The seat's view in one sentence."),
  answer: z.string().optional().describe("The choice or short answer; absent when the seat abstained."),
  confidence: z.string().optional(),
  changed: z.boolean().optional().describe("Whether the seat says that it changed its view in round 2."),
  change_reason: z.string().optional(),
  ranking: z.array(z.string()).optional().describe("The peers' seat ids, best first."),
});
export type Stance = z.infer<typeof stanceSchema>;

export const citationFlagSchema = z.object({ citation: z.string(), problem: z.string() });
export type CitationFlag = z.infer<typeof citationFlagSchema>;

/** How one call to one seat ended, and what was read from its answer. */
export const callResultSchema = z.object({
  ok: z.boolean(),
  text: z.string().optional().describe("The whole answer, with secrets masked."),
  error: seatErrorSchema.optional(),
  partial_text: z.string().optional().describe("What a failed call had written so far."),
  duration_ms: z.number(),
  ...turnFactsSchema.shape,
  ...stanceSchema.shape,
  findings: z.array(findingReportSchema).optional().describe("What the seat found in a part of a change."),
  verdicts: z.array(findingVerdictSchema).optional().describe("How the seat judged the findings that it was shown."),
  points: z.array(z.string()).optional().describe("The claims that the seat's first answer rests on."),
  point_verdicts: z.array(pointVerdictSchema).optional().describe("How the seat judged the points that it was shown."),
  citation_flags: z.array(citationFlagSchema).optional().describe("Citations that do not match the material."),
  output: z.unknown().optional().describe("The answer's JSON value, when it satisfies output_schema."),
  output_errors: z.array(z.string()).optional().describe("Why the answer does not satisfy output_schema."),
});
export type CallResult = z.infer<typeof callResultSchema>;

/** Who stood behind each label in a round 2 prompt. */
export const peersSchema = z.array(z.object({ label: z.string(), seat: z.string() }));
export type Peers = z.infer<typeof peersSchema>;

/** What a call was given. */
export const callInputSchema = z.object({
  prompt: z.string(),
  peers: peersSchema.optional().describe("The answers that the seat read, in the order shown."),
  reads: z.array(z.string()).optional().describe("The ids of the calls or findings that this call is derived from."),
});
export type CallInput = z.infer<typeof callInputSchema>;
