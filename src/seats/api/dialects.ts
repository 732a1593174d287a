import * as z from "zod";
import type { ApiProtocol } from "./protocol.js";

/** The ways in which servers stray from one protocol, undone for one reply. Only the server's word ends it. */
export interface Dialect {
  /** The events of a reply that was not streamed; none if the document is not a reply. */
  toEvents(document: unknown): unknown[];
  /** One event as the provider takes it. What is beyond repair stays as it is, and is refused there. */
  repair(event: unknown): unknown[];
  /** The events still owed when the stream ends, with the `[DONE]` mark or without. */
  closing(marked: boolean): unknown[];
}

const fields = z.looseObject({});
const refusal = z.object({ error: z.looseObject({ message: z.string() }) });

function findRefusal(document: unknown): unknown[] {
  return refusal.safeParse(document).success ? [document] : [];
}

const toolCall = z.looseObject({
  function: z
    .looseObject({ arguments: z.union([z.string(), fields.transform((input) => JSON.stringify(input))]).nullish() })
    .default({}),
});
const delta = z.looseObject({ tool_calls: z.array(toolCall).nullish() });
const chunk = z.looseObject({
  choices: z.array(z.looseObject({ delta: delta.nullish(), finish_reason: z.string().nullish() })).nullish(),
});
const completion = z.looseObject({ choices: z.tuple([z.looseObject({ message: delta })], z.unknown()) });

function chatDialect(onDelta: (delta: unknown) => void): Dialect {
  let finished = false;
  return {
    toEvents(document) {
      const reply = completion.safeParse(document).data;
      if (!reply || reply.error) return findRefusal(document);
      const { message, finish_reason } = reply.choices[0];
      const tool_calls = message.tool_calls?.map((call, index) => ({ ...call, index }));
      return [{ ...reply, choices: [{ delta: { ...message, tool_calls }, finish_reason: finish_reason || "stop" }] }];
    },
    repair(event) {
      const parsed = chunk.safeParse(event).data;
      if (!parsed || parsed.error) return [refusal.safeParse(event).data ?? event];
      // An empty reason is sent with every piece by some servers, and would pass for the end.
      const choices = (parsed.choices ?? []).map((one) => ({ ...one, finish_reason: one.finish_reason || null }));
      onDelta(choices[0]?.delta);
      finished ||= choices.some(({ finish_reason }) => finish_reason);
      return [{ ...parsed, error: undefined, choices }];
    },
    closing: (marked) => (marked && !finished ? [{ choices: [{ finish_reason: "stop" }] }] : []),
  };
}

const messageEvent = z.looseObject({
  type: z.string(),
  message: z.looseObject({ usage: fields.nullish() }).optional(),
  delta: fields.optional(),
  usage: fields.nullish(),
});
const wholeMessage = z.looseObject({ content: z.array(fields), usage: fields.nullish() });

function blockEvents(block: z.infer<typeof fields>, index: number): unknown[] {
  const { type, text, thinking, signature, input } = block;
  const deltas = [
    type === "text" && { type: "text_delta", text },
    type === "thinking" && { type: "thinking_delta", thinking },
    type === "thinking" && signature && { type: "signature_delta", signature },
    type === "tool_use" && { type: "input_json_delta", partial_json: JSON.stringify(input ?? {}) },
  ];
  return [
    { type: "content_block_start", index, content_block: { ...block, input: {} } },
    ...deltas.filter(Boolean).map((delta) => ({ type: "content_block_delta", index, delta })),
    { type: "content_block_stop", index },
  ];
}

function anthropicDialect(): Dialect {
  let started = false;
  let finished = false;
  const end = { type: "message_stop" };
  return {
    toEvents(document) {
      const reply = wholeMessage.safeParse(document).data;
      if (!reply) return findRefusal(document);
      const { id, model, content, stop_reason, usage } = reply;
      return [
        { type: "message_start", message: { id, model, usage } },
        ...content.flatMap(blockEvents),
        { type: "message_delta", delta: { stop_reason: stop_reason || "end_turn" }, usage },
        end,
      ];
    },
    repair(event) {
      const error = refusal.safeParse(event).data?.error;
      // The provider reports an error that opens the stream as an HTTP 500, whatever it says.
      const opening = started ? [] : [{ type: "message_start", message: { usage: { input_tokens: 0 } } }];
      if (error) return [...opening, { type: "error", error: { type: "error", ...error } }];
      const parsed = messageEvent.safeParse(event).data;
      if (!parsed) return [event];
      const { type, message, usage } = parsed;
      if (type === "message_start") {
        started = true;
        return [{ type, message: { ...message, usage: { input_tokens: 0, ...message?.usage } } }];
      }
      if (type === "message_delta") {
        finished ||= Boolean(parsed.delta?.stop_reason);
        return [{ ...parsed, usage: { output_tokens: 0, ...usage } }];
      }
      if (type === "message_stop") {
        const usage = { output_tokens: 0 };
        return finished ? [end] : [{ type: "message_delta", delta: { stop_reason: "end_turn" }, usage }, end];
      }
      // The protocol may gain kinds of event at any time, and asks clients to pass over them.
      return /^(content_block_(start|delta|stop)|error)$/.test(type) ? [event] : [];
    },
    closing: () => (finished ? [end] : []),
  };
}

/** Only OpenAI and its gateways speak it, so nothing but an error needs repair. */
function responsesDialect(): Dialect {
  return {
    toEvents: findRefusal,
    repair(event) {
      const error = refusal.safeParse(event).data?.error;
      return [error ? { type: "error", sequence_number: 0, error } : event];
    },
    closing: () => [],
  };
}

const DIALECTS = { anthropic: anthropicDialect, chat: chatDialect, responses: responsesDialect };

/** `onDelta` sees each piece of a Chat Completions reply, with the fields that the provider drops. */
export function createDialect(protocol: ApiProtocol, onDelta: (delta: unknown) => void): Dialect {
  return DIALECTS[protocol](onDelta);
}
