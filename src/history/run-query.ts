// Apart from the index, since the library's types must not need Node's.
import * as z from "zod";
import { statusSchema } from "../runs/audit.js";
import { runFacts } from "../runs/header.js";
import type { RunProblem, RunSummary } from "./index/summary.js";

export const DEFAULT_LIMIT = 20;

export const runQuerySchema = z.strictObject({
  words: z.string().max(1000).optional().describe("Words that must all occur in the question or the answers."),
  status: statusSchema.optional(),
  kind: runFacts.kind.optional(),
  seat: z.string().min(1).optional().describe("A seat's id, label or model."),
  here: z.boolean().optional().describe("Only runs that began in this repository."),
  since: z.string().optional().describe("A date such as 2026-03-31, or an age such as 7d."),
  until: z.string().optional().describe("A date, which is included, or an age."),
  limit: z.number().int().positive().optional().describe(`At most this many runs; ${DEFAULT_LIMIT} when absent.`),
  before: z.string().optional().describe("Only runs older than this id: the `next` of the page before."),
});
export type RunQuery = z.infer<typeof runQuerySchema>;

export interface RunList {
  /** Newest first. */
  runs: RunSummary[];
  /** Pass it as `before` for the next page; null on the last. */
  next: string | null;
  /** Every run that is damaged or from a newer format, whatever the query. */
  problems: RunProblem[];
}
