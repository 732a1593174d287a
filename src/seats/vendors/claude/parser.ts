import * as z from "zod";
import type { SeatErrorCode } from "../../../base/errors.js";
import type { Failed, ProgressEvent, TerminalEvent, TurnFacts } from "../../events.js";
import { blocksSchema, extractText, lenient, parseEvent } from "../../parsing/content.js";
import { answered, failureFrom, unfinished, withPartial } from "../../parsing/failure.js";
import type { Parser } from "../../parsing/parser.js";

const count = lenient(z.number());
const words = lenient(z.string());

const resultSchema = z.object({
  type: z.literal("result"),
  subtype: words,
  is_error: lenient(z.boolean()),
  result: words,
  errors: lenient(z.array(z.string())),
  error_code: count,
  api_error_status: count,
  num_turns: count,
  session_id: words,
  total_cost_usd: count,
  modelUsage: lenient(z.record(z.string(), z.unknown())),
  usage: lenient(
    z.object({
      input_tokens: count,
      output_tokens: count,
      cache_read_input_tokens: count,
      cache_creation_input_tokens: count,
    }),
  ),
});
type ClaudeResult = z.infer<typeof resultSchema>;

const messageSchema = z.object({ id: words, model: words, content: blocksSchema });
const eventSchema = z.discriminatedUnion("type", [
  resultSchema,
  z.object({
    type: z.literal("system"),
    subtype: words,
    model: words,
    session_id: words,
    error: words,
    error_status: count,
  }),
  z.object({ type: z.literal("assistant"), message: messageSchema, error: words, parent_tool_use_id: words }),
  z.object({ type: z.literal("user"), message: messageSchema, isSynthetic: lenient(z.boolean()) }),
]);
const EVENT_TYPES = eventSchema.options.map(({ shape }) => shape.type.value);

/** The model named on messages that the CLI wrote itself. */
const SYNTHETIC = "<synthetic>";
const QODER_OUT_OF_CREDITS = 118;
/** Qwen Code appends this to whatever it had, and calls the result a success. */
const APPENDED_ERROR = /\[API Error: [^\n]*\]\s*$/;

const CODE_OF_ERROR = new Map<string | number | undefined, SeatErrorCode>([
  ["authentication_failed", "not_logged_in"],
  ["rate_limit", "rate_limited"],
  ["billing_error", "rate_limited"],
  [401, "not_logged_in"],
  [429, "rate_limited"],
  [QODER_OUT_OF_CREDITS, "rate_limited"],
]);

function readFacts(result: ClaudeResult, model: string | undefined): TurnFacts {
  const { usage } = result;
  const cached = usage?.cache_read_input_tokens ?? 0;
  const input = (usage?.input_tokens ?? 0) + cached + (usage?.cache_creation_input_tokens ?? 0);
  const output = usage?.output_tokens ?? 0;
  return {
    model: model ?? Object.keys(result.modelUsage ?? {}).at(-1),
    session_id: result.session_id,
    // Zero means "not reported": Qoder bills in credits.
    usage:
      input + output > 0
        ? { input_tokens: input, output_tokens: output, ...(cached > 0 && { cached_input_tokens: cached }) }
        : undefined,
    cost_usd: result.total_cost_usd || undefined,
  };
}

function readFailure(result: ClaudeResult, errorName: string | undefined): Failed {
  const reason = result.errors?.join("; ") || result.result || `It reported ${result.subtype ?? "an error"}.`;
  const code = [errorName, result.api_error_status, result.error_code]
    .map((key) => CODE_OF_ERROR.get(key))
    .find(Boolean);
  return failureFrom(reason, "provider_error", code);
}

/** Claude Code's and Qoder's output, as one result object, an array of events or a stream of them. */
export function createClaudeParser(): Parser {
  let begun = false;
  let result: ClaudeResult | undefined;
  let model: string | undefined;
  let errorName: string | undefined;
  let lastRetry: string | undefined;
  /** The text blocks of the latest reply, and of the replies before it that a token limit cut off. */
  let blocks: string[] = [];
  let cutOff = "";

  const accept = (value: unknown): ProgressEvent[] => {
    if (Array.isArray(value)) return value.flatMap((item) => (Array.isArray(item) ? [] : accept(item)));
    const event = parseEvent(value, eventSchema, "type", EVENT_TYPES);
    if (!event || result) return [];
    begun = true;
    switch (event.type) {
      case "result":
        result = event;
        return [];
      case "system":
        if (event.subtype === "init") return [{ type: "started", model: event.model, session_id: event.session_id }];
        if (event.subtype !== "api_retry") return [];
        lastRetry = `retrying after ${[event.error_status, event.error].filter(Boolean).join(" ") || "an error"}`;
        blocks = [];
        return [{ type: "notice", message: lastRetry }];
      case "user": {
        const results = event.message.content.filter((block) => block.type === "tool_result");
        // What came before a tool call was commentary; what came before the CLI's own "go on" is the answer's start.
        cutOff = results.length === 0 && event.isSynthetic ? cutOff + blocks.join("\n\n") : "";
        blocks = [];
        return results.map((block) => ({
          type: "tool_result",
          call_id: block.tool_use_id ?? "",
          output: extractText(block.content),
          is_error: block.is_error === true,
        }));
      }
      case "assistant":
        errorName = event.error;
        if (event.message.model === SYNTHETIC || event.parent_tool_use_id) return [];
        model = event.message.model ?? model;
        return event.message.content.flatMap((block): ProgressEvent[] => {
          if (block.type === "tool_use")
            return [{ type: "tool_call", call_id: block.id ?? "", name: block.name ?? "", input: block.input }];
          if (block.type === "thinking" && block.thinking) return [{ type: "reasoning", text: block.thinking }];
          if (block.type !== "text" || !block.text) return [];
          blocks.push(block.text);
          return [{ type: "text", text: block.text }];
        });
    }
  };

  const readOutcome = (final: ClaudeResult): TerminalEvent => {
    const facts = readFacts(final, model);
    const text = final.result ?? "";
    if (final.is_error || (final.subtype ?? "success") !== "success") {
      return { ...withPartial(readFailure(final, errorName), cutOff + blocks.join("\n\n")), ...facts };
    }
    const appended = APPENDED_ERROR.exec(text.slice(-2000))?.[0];
    if (appended)
      return { ...withPartial(failureFrom(appended, "provider_error"), text.slice(0, -appended.length)), ...facts };
    if (final.num_turns === 0 && text) return failureFrom(`It called no model and said: ${text}`, "empty_answer");
    // `result` runs a reply's blocks together, or holds only the last of them.
    const fromBlocks = blocks.join("") === text || blocks.at(-1) === text || !text;
    return answered(cutOff + (fromBlocks ? blocks.join("\n\n") : text), facts);
  };

  return {
    accept,
    ending: () => (result ? "final" : "open"),
    begun: () => begun,
    finish(end) {
      if (!result) accept(wholeDocument(end.stdout));
      return result
        ? readOutcome(result)
        : withPartial(unfinished(end, "claude-json", lastRetry), cutOff + blocks.join("\n\n"));
    },
  };
}

/** A result that was printed over several lines. */
function wholeDocument(stdout: string): unknown {
  const start = stdout.search(/^\ufeff?(?:\{|\[\s*\{)/m);
  const end = [...stdout.matchAll(/^[\]}]/gm)].at(-1)?.index;
  try {
    return start === -1 || end === undefined ? undefined : JSON.parse(stdout.slice(start, end + 1).trim());
  } catch {
    return undefined;
  }
}
