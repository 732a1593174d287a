import * as z from "zod";
import { progressEventSchema, seatErrorSchema } from "../seats/events.js";
import { callInputSchema, callResultSchema } from "./call.js";
import { decisionSchema, findingGroupSchema } from "./findings/schema.js";
import { runHeaderSchema, stopSchema, verdictSchema } from "./header.js";

const entry = <Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) =>
  z.object({ seq: z.number(), at: z.string(), type: z.literal(type), ...shape });

const call = {
  call: z.string(),
  stage: z.string(),
  seat: z.string(),
  round: z.number(),
  part: z.number().optional(),
  chair: z.literal(true).optional(),
};

export const journalEntrySchema = z.discriminatedUnion("type", [
  entry("run_started", { version: z.number(), run: runHeaderSchema }),
  /** With a chair, the run goes on only to add that chair. */
  entry("run_resumed", runHeaderSchema.pick({ chair: true, chair_spec: true }).shape),
  entry("call_started", { ...call, ...callInputSchema.shape }),
  entry("call_progress", { ...call, event: progressEventSchema }),
  entry("call_finished", { ...call, result: callResultSchema }),
  /** A seat that could not be asked at all. */
  entry("call_refused", { ...call, error: seatErrorSchema }),
  entry("warning", {
    message: z.string(),
    call: z.string().optional(),
    seat: z.string().optional(),
    round: z.number().optional(),
  }),
  /** One cause behind several failures. */
  entry("diagnosis", { message: z.string(), hint: z.string() }),
  /** The seats' recorded accuracy, taken to break a tie. */
  entry("weights", { weights: z.record(z.string(), z.number()) }),
  /** Every group so far. It is recorded, so that ids do not change with the rule that merges. */
  entry("findings_merged", { groups: z.array(findingGroupSchema) }),
  entry("finding_decided", { report: z.string(), ...decisionSchema.shape }),
  /** Written only once no seat is running. */
  entry("baseline_opened", { text: z.string() }),
  entry("run_finished", { stopped: stopSchema.optional() }),
  entry("verdict", { verdict: verdictSchema }),
]);

export type JournalEntry = z.infer<typeof journalEntrySchema>;

type Unstamped<Entry> = Entry extends unknown ? Omit<Entry, "seq" | "at"> : never;
/** An entry before the journal has numbered and dated it. */
export type RunEvent = Unstamped<JournalEntry>;
