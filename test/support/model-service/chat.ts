import { byRole, dataEvent, type FullAnswer, type Json, openAiError, type Protocol, textOf } from "./protocol.js";

function parts({ id, model, toolCalls, cut, usage }: FullAnswer) {
  return {
    envelope: { id: `chatcmpl-${id}`, created: 1, model },
    calls: toolCalls.map((call, index) => ({
      index,
      id: call.id,
      type: "function",
      function: { name: call.name, arguments: JSON.stringify(call.input) },
    })),
    finish_reason: cut ? "length" : toolCalls.length > 0 ? "tool_calls" : "stop",
    usage: {
      prompt_tokens: usage.input,
      completion_tokens: usage.output,
      total_tokens: usage.input + usage.output,
      prompt_tokens_details: usage.cached ? { cached_tokens: usage.cached } : undefined,
    },
  };
}

export const chat: Protocol = {
  name: "chat",
  path: /\/chat\/completions$/,
  read(body) {
    const messages: Json[] = body.messages ?? [];
    return {
      model: body.model,
      stream: body.stream === true,
      ...byRole(messages),
      tools: (body.tools ?? []).map((tool: Json) => tool.function.name),
      toolResults: messages
        .filter(({ role }) => role === "tool")
        .map((message) => ({ id: message.tool_call_id, text: textOf(message.content) })),
    };
  },
  stream(answer) {
    const { envelope, calls, finish_reason, usage } = parts(answer);
    const chunk = (fields: object) => dataEvent({ ...envelope, object: "chat.completion.chunk", ...fields });
    const deltas = [
      { role: "assistant", content: "" },
      ...(answer.reasoning ? [{ reasoning_content: answer.reasoning }] : []),
      ...answer.pieces.map((content) => ({ content })),
      ...calls.map((call) => ({ tool_calls: [call] })),
    ];
    return {
      content: deltas.map((delta) => chunk({ choices: [{ index: 0, delta, finish_reason: null }] })),
      closing: [
        chunk({ choices: [{ index: 0, delta: {}, finish_reason }] }),
        chunk({ choices: [], usage }),
        "data: [DONE]\n\n",
      ],
    };
  },
  whole(answer) {
    const { envelope, calls, finish_reason, usage } = parts(answer);
    const message = {
      role: "assistant",
      content: answer.text,
      reasoning_content: answer.reasoning,
      tool_calls: calls.length > 0 ? calls : undefined,
    };
    return { ...envelope, object: "chat.completion", choices: [{ index: 0, message, finish_reason }], usage };
  },
  error: openAiError,
};
