import { type FullAnswer, type Json, namedEvent, type Protocol, textOf } from "./protocol.js";

const ERROR_TYPES: Record<number, string> = {
  400: "invalid_request_error",
  401: "authentication_error",
  403: "permission_error",
  404: "not_found_error",
  429: "rate_limit_error",
  529: "overloaded_error",
};

/** Each content block: whole, as a stream opens it, and the deltas that fill it. */
function blocks({ reasoning, text, pieces, toolCalls }: FullAnswer) {
  const thinking = {
    whole: { type: "thinking", thinking: reasoning, signature: "c2lnbmVk" },
    opening: { type: "thinking", thinking: "", signature: "" },
    deltas: [
      { type: "thinking_delta", thinking: reasoning },
      { type: "signature_delta", signature: "c2lnbmVk" },
    ],
  };
  const prose = {
    whole: { type: "text", text },
    opening: { type: "text", text: "" },
    deltas: pieces.map((piece) => ({ type: "text_delta", text: piece })),
  };
  const calls = toolCalls.map(({ id, name, input }) => ({
    whole: { type: "tool_use", id, name, input },
    opening: { type: "tool_use", id, name, input: {} },
    deltas: [{ type: "input_json_delta", partial_json: JSON.stringify(input) }],
  }));
  return [...(reasoning ? [thinking] : []), ...(text ? [prose] : []), ...calls];
}

function message(answer: FullAnswer) {
  return {
    id: `msg_${answer.id}`,
    type: "message",
    role: "assistant",
    model: answer.model,
    content: blocks(answer).map((block) => block.whole),
    stop_reason: answer.cut ? "max_tokens" : answer.toolCalls.length > 0 ? "tool_use" : "end_turn",
    stop_sequence: null,
    usage: {
      input_tokens: answer.usage.input - (answer.usage.cached ?? 0),
      cache_read_input_tokens: answer.usage.cached,
      output_tokens: answer.usage.output,
    },
  };
}

export const anthropic: Protocol = {
  name: "anthropic",
  path: /\/messages$/,
  read(body) {
    const messages: Json[] = body.messages ?? [];
    const instructions = messages.filter(({ role }) => role === "system").map(({ content }) => textOf(content));
    return {
      model: body.model,
      stream: body.stream === true,
      system: [textOf(body.system), ...instructions].join("\n"),
      messages: messages
        .filter(({ role }) => role !== "system")
        .map(({ role, content }) => ({ role, text: textOf(content) })),
      tools: (body.tools ?? []).map((tool: Json) => tool.name),
      toolResults: messages
        .flatMap(({ content }) => content)
        .filter((block) => block.type === "tool_result")
        .map((block) => ({ id: block.tool_use_id, text: textOf(block.content) })),
    };
  },
  stream(answer) {
    const whole = message(answer);
    const opening = { ...whole, content: [], stop_reason: null, usage: { ...whole.usage, output_tokens: 1 } };
    const events = blocks(answer).flatMap((block, index) => [
      namedEvent("content_block_start", { index, content_block: block.opening }),
      ...block.deltas.map((delta) => namedEvent("content_block_delta", { index, delta })),
      namedEvent("content_block_stop", { index }),
    ]);
    return {
      content: [namedEvent("message_start", { message: opening }), ...events.slice(0, -1)],
      closing: [
        ...events.slice(-1),
        namedEvent("message_delta", {
          delta: { stop_reason: whole.stop_reason, stop_sequence: null },
          usage: { output_tokens: answer.usage.output },
        }),
        namedEvent("message_stop"),
      ],
    };
  },
  whole: message,
  error: (status, message) => ({ type: "error", error: { type: ERROR_TYPES[status] ?? "api_error", message } }),
};
