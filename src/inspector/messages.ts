// What the inspector's page is given, by its server or in a shared file. Both ends ship together.
import * as z from "zod";
import { statusSchema } from "../runs/audit.js";
import { runFacts } from "../runs/header.js";
import { journalEntrySchema } from "../runs/journal.js";

/** The journal's next entries, with its owner's state and the count of unreadable lines. */
export const runUpdateSchema = z.object({
  entries: z.array(journalEntrySchema),
  owner_alive: z.boolean(),
  damaged_lines: z.number(),
});
export type RunUpdate = z.infer<typeof runUpdateSchema>;

const listedRunSchema = z.object({
  id: z.string(),
  kind: runFacts.kind,
  status: statusSchema,
  question: z.string(),
  started_at: z.string(),
  /** The passage that matched the search. */
  snippet: z.string().optional(),
});
export type ListedRun = z.infer<typeof listedRunSchema>;

export const MAX_LISTED_RUNS = 1000;

export const runListSchema = z.object({
  runs: z.array(listedRunSchema),
  more: z.boolean(),
  warnings: z.array(z.string()),
});
export type RunListUpdate = z.infer<typeof runListSchema>;

export const problemSchema = z.object({ message: z.string(), hint: z.string() });
export type Problem = z.infer<typeof problemSchema>;
