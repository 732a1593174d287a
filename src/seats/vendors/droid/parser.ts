import * as z from "zod";
import type { ProgressEvent, TurnFacts } from "../../events.js";
import { lenient, parseEvent } from "../../parsing/content.js";
import { answered, failureFrom, unfinished, withPartial } from "../../parsing/failure.js";
import type { Parser } from "../../parsing/parser.js";

const count = lenient(z.number());
const words = lenient(z.string());

const completionSchema = z.object({
  type: z.literal("completion"),
  finalText: words,
  session_id: words,
  usage: lenient(
    z.object({
      input_tokens: z.number(),
      output_tokens: z.number(),
      cache_read_input_tokens: count,
      cache_creation_input_tokens: count,
    }),
  ),
});
type Completion = z.infer<typeof completionSchema>;

// The model in the first event is left unread: it is the default one, even when the user's settings name another.
const eventSchema = z.discriminatedUnion("type", [
  completionSchema,
  z.object({ type: z.literal("system"), session_id: words }),
  z.object({ type: z.literal("message"), role: words, text: words }),
  z.object({ type: z.literal("tool_call"), id: words, toolName: words, parameters: z.unknown().optional() }),
  z.object({ type: z.literal("tool_result"), id: words, value: words, isError: lenient(z.boolean()) }),
  z.object({ type: z.literal("error"), source: words, message: words }),
]);
const EVENT_TYPES = eventSchema.options.map(({ shape }) => shape.type.value);

function readFacts({ session_id, usage }: Completion): TurnFacts {
  if (!usage) return { session_id };
  const { output_tokens, cache_read_input_tokens: cached = 0, cache_creation_input_tokens: written = 0 } = usage;
  const input_tokens = usage.input_tokens + cached + written;
  return { session_id, usage: { input_tokens, output_tokens, cached_input_tokens: cached || undefined } };
}

/** `droid exec --output-format stream-json`. Its other formats give no cause for a failure but "Exec failed". */
export function createDroidParser(): Parser {
  let begun = false;
  let completion: Completion | undefined;
  let cause: string | undefined;
  /** The messages since the last tool call. Droid continues a reply that was cut, and reports only the last piece. */
  let text = "";

  return {
    accept(value): ProgressEvent[] {
      const event = parseEvent(value, eventSchema, "type", EVENT_TYPES);
      if (!event || completion) return [];
      begun = true;
      switch (event.type) {
        case "system":
          return [{ type: "started", session_id: event.session_id }];
        case "message":
          if (event.role !== "assistant" || !event.text) return [];
          text += event.text;
          return [{ type: "text", text: event.text }];
        case "tool_call":
          text = "";
          return [{ type: "tool_call", call_id: event.id ?? "", name: event.toolName ?? "", input: event.parameters }];
        case "tool_result": {
          const { id = "", value: output = "", isError = false } = event;
          return [{ type: "tool_result", call_id: id, output, is_error: isError }];
        }
        case "error":
          // The CLI follows the real error with a general one of its own.
          cause = event.source === "cli" ? (cause ?? event.message) : event.message;
          return [];
        case "completion":
          completion = event;
          return [];
      }
    },
    ending: () => (completion ? "final" : "open"),
    begun: () => begun,
    finish(end) {
      if (completion) return answered(text || (completion.finalText ?? ""), readFacts(completion));
      return withPartial(cause ? failureFrom(cause, "exit_failure") : unfinished(end, "droid-jsonl"), text);
    },
  };
}
