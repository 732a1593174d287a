import * as z from "zod";
import { clip } from "../../../base/text.js";
import type { ProgressEvent, TurnFacts } from "../../events.js";
import { lenient, parseEvent } from "../../parsing/content.js";
import { answered, failureFrom, unfinished, withPartial } from "../../parsing/failure.js";
import type { Parser } from "../../parsing/parser.js";

const count = lenient(z.number());
const words = lenient(z.string());

const itemSchema = z.object({
  id: words,
  type: z.string(),
  text: words,
  phase: words,
  message: words,
  command: words,
  aggregated_output: words,
  exit_code: count,
});

const eventSchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("thread.started"), thread_id: words }),
  z.object({ type: z.literal("item.completed"), item: itemSchema }),
  z.object({ type: z.literal("error"), message: words }),
  z.object({ type: z.literal("turn.failed"), error: lenient(z.object({ message: words })) }),
  z.object({
    type: z.literal("turn.completed"),
    usage: lenient(
      z.object({
        input_tokens: z.number(),
        output_tokens: z.number(),
        cached_input_tokens: count,
        reasoning_output_tokens: count,
      }),
    ),
  }),
]);
const EVENT_TYPES = eventSchema.options.map(({ shape }) => shape.type.value);

const TOOL_ITEMS = new Set(["file_change", "mcp_tool_call", "web_search"]);

/** One may be a token that is being refreshed. Left alone, Codex goes on trying a bad key with ever longer pauses. */
const MAX_REJECTIONS = 3;

/** `codex exec --json`. Errors appear in successful runs too, so only the turn's last event decides. */
export function createCodexParser({ reportsTools = true } = {}): Parser {
  const facts: TurnFacts = {};
  const finalMessages: string[] = [];
  /** Versions without phases do not mark the answer; it is the last message. */
  let lastUnmarked = "";
  let lastError: string | undefined;
  let outcome: "completed" | "failed" | undefined;
  let begun = false;
  let rejections = 0;

  const notice = (message: string | undefined): ProgressEvent[] =>
    message ? [{ type: "notice", message: clip(message, 300) }] : [];

  const acceptItem = (item: z.infer<typeof itemSchema>): ProgressEvent[] => {
    const { type, text = "", phase } = item;
    if (type === "error") return notice(item.message);
    if (type === "reasoning") return [{ type: "reasoning", text }];
    if (type === "command_execution") {
      return [
        {
          type: "command",
          call_id: item.id ?? "",
          command: item.command ?? "",
          output: item.aggregated_output ?? "",
          exit_code: item.exit_code ?? null,
        },
      ];
    }
    if (reportsTools && TOOL_ITEMS.has(type))
      return [{ type: "tool_call", call_id: item.id ?? "", name: type, input: undefined }];
    if (type !== "agent_message" || !text.trim()) return [];
    if (phase === "final_answer") finalMessages.push(text);
    else if (phase !== "commentary") lastUnmarked = text;
    return [{ type: "text", text }];
  };

  return {
    accept(value) {
      const event = parseEvent(value, eventSchema, "type", EVENT_TYPES);
      if (!event || outcome) return [];
      begun = true;
      switch (event.type) {
        case "thread.started":
          facts.session_id = event.thread_id;
          return [{ type: "started", session_id: event.thread_id }];
        case "item.completed":
          return acceptItem(event.item);
        case "error":
          lastError = event.message;
          rejections = /\bstatus 401\b/.test(lastError ?? "") ? rejections + 1 : 0;
          if (rejections === MAX_REJECTIONS) outcome = "failed";
          return notice(event.message);
        case "turn.failed":
          outcome = "failed";
          lastError = event.error?.message ?? lastError;
          return [];
        case "turn.completed": {
          outcome = "completed";
          if (!event.usage) return [];
          const { input_tokens, output_tokens, cached_input_tokens, reasoning_output_tokens } = event.usage;
          facts.usage = {
            input_tokens,
            output_tokens,
            cached_input_tokens: cached_input_tokens || undefined,
            reasoning_tokens: reasoning_output_tokens || undefined,
          };
          return [];
        }
      }
    },
    ending: () => (outcome ? "final" : "open"),
    begun: () => begun,
    finish(end) {
      const text = finalMessages.join("\n\n") || lastUnmarked;
      if (outcome === "completed") return answered(text, facts);
      const failure = outcome
        ? failureFrom(
            lastError?.replace(/^Reconnecting\S* \S+ \((.*)\)$/, "$1") ?? "The turn failed.",
            "provider_error",
          )
        : unfinished(end, "codex-jsonl", lastError);
      return { ...withPartial(failure, text), ...facts };
    },
  };
}
