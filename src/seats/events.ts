import * as z from "zod";
import { SEAT_ERROR_CODES } from "../base/errors.js";
import type { StopReason } from "./agent.js";

export const seatErrorSchema = z.object({
  code: z.enum(SEAT_ERROR_CODES),
  message: z.string().describe("The seat's own reason, where it gave one."),
  hint: z.string().describe("What to do next."),
});
export type SeatError = z.infer<typeof seatErrorSchema>;

export const usageSchema = z.object({
  input_tokens: z.number().describe("Cached tokens included."),
  output_tokens: z.number(),
  cached_input_tokens: z.number().optional(),
  cache_write_tokens: z.number().optional().describe("Of the input, those that an API seat wrote to the cache."),
  reasoning_tokens: z.number().optional(),
});
export type Usage = z.infer<typeof usageSchema>;

/** What a seat may report about a turn, however it ended. */
export const turnFactsSchema = z.object({
  model: z.string().optional(),
  session_id: z.string().optional(),
  usage: usageSchema.optional(),
  cost_usd: z.number().optional(),
  cost_estimated: z
    .boolean()
    .optional()
    .describe("The cost is an estimate at API rates: the seat may be on a subscription, or reported no tokens."),
  warnings: z.array(z.string()).optional(),
  diagnostics: z.array(z.string()).optional().describe("Stray output that was no part of the answer."),
});
export type TurnFacts = z.infer<typeof turnFactsSchema>;

const event = <Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) =>
  z.object({ type: z.literal(type), ...shape });

export const progressEventSchema = z.discriminatedUnion("type", [
  /** The seat is up. `session_id` is what a later conversation can resume. */
  event("started", { model: z.string().optional(), session_id: z.string().optional() }),
  /** The next piece of the reply. The terminal event holds the whole answer. */
  event("text", { text: z.string() }),
  event("reasoning", { text: z.string() }),
  event("tool_call", { call_id: z.string(), name: z.string(), input: z.unknown() }),
  event("tool_result", { call_id: z.string(), output: z.string(), is_error: z.boolean() }),
  /** The next piece from a command that is still running. Its `command` event repeats the output. */
  event("command_output", { call_id: z.string(), output: z.string() }),
  event("command", { call_id: z.string(), command: z.string(), output: z.string(), exit_code: z.number().nullable() }),
  event("file_change", { path: z.string(), kind: z.enum(["add", "update", "delete"]) }),
  /** The turn is blocked until `Conversation.answer` settles this request. */
  event("request", {
    request_id: z.string(),
    kind: z.enum(["approval", "question"]),
    summary: z.string(),
    detail: z.unknown().optional(),
  }),
  event("request_settled", { request_id: z.string(), outcome: z.string() }),
  event("steered", { text: z.string() }),
  /** Worth showing while waiting, such as a retry. */
  event("notice", { message: z.string() }),
]);
export type ProgressEvent = z.infer<typeof progressEventSchema>;

interface TurnEnd extends TurnFacts {
  /** A process's output as it arrived, kept beside the journal for debugging a parser. */
  raw?: { stdout: string; stderr: string };
  /** Why an agent's loop stopped, which can say more than the error's code. */
  stop_reason?: StopReason;
}
export type Completed = TurnEnd & { type: "completed"; text: string };
export type Failed = TurnEnd & { type: "failed"; error: SeatError; partial_text?: string };
export type TerminalEvent = Completed | Failed;
export type TurnEvent = ProgressEvent | TerminalEvent;
