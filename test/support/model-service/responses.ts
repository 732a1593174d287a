import { byRole, type FullAnswer, type Json, namedEvent, openAiError, type Protocol, textOf } from "./protocol.js";

function toolNames(tools: Json[] = []): string[] {
  return tools.flatMap((tool) =>
    tool.type === "namespace" ? toolNames(tool.tools).map((name) => `${tool.name}.${name}`) : [tool.name ?? tool.type],
  );
}

function callItem({ id, name: fullName, input }: FullAnswer["toolCalls"][number]) {
  const [name, namespace] = fullName.split(".").reverse();
  const call = { id: `fc_${id}`, call_id: id, name, namespace, status: "completed" };
  return typeof input === "string"
    ? { ...call, type: "custom_tool_call", input }
    : { ...call, type: "function_call", arguments: JSON.stringify(input) };
}

function items({ id, reasoning, text, toolCalls }: FullAnswer): Json[] {
  const summary = [{ type: "summary_text", text: reasoning }];
  const thought = { type: "reasoning", id: `rs_${id}`, summary, encrypted_content: `sealed-${id}` };
  const message = {
    type: "message",
    id: `msg_${id}`,
    role: "assistant",
    status: "completed",
    phase: toolCalls.length > 0 ? "commentary" : "final_answer",
    content: [{ type: "output_text", text, annotations: [] }],
  };
  return [...(reasoning ? [thought] : []), ...(text ? [message] : []), ...toolCalls.map(callItem)];
}

function response(answer: FullAnswer) {
  const { input, output } = answer.usage;
  return {
    id: `resp_${answer.id}`,
    object: "response",
    created_at: 1,
    model: answer.model,
    status: answer.cut ? "incomplete" : "completed",
    incomplete_details: answer.cut ? { reason: "max_output_tokens" } : null,
    output: items(answer),
    usage: { input_tokens: input, output_tokens: output, total_tokens: input + output },
  };
}

function itemEvents(item: Json, output_index: number, answer: FullAnswer): string[] {
  const at = { item_id: item.id, output_index };
  const added = (blank: object) => namedEvent("response.output_item.added", { ...at, item: { ...item, ...blank } });
  const done = namedEvent("response.output_item.done", { ...at, item });
  if (item.type === "reasoning") {
    const delta = { ...at, summary_index: 0, delta: answer.reasoning };
    return [
      added({ summary: [], encrypted_content: null }),
      namedEvent("response.reasoning_summary_text.delta", delta),
      done,
    ];
  }
  if (item.type !== "message") return [added({}), done];
  const deltas = answer.pieces.map((delta) =>
    namedEvent("response.output_text.delta", { ...at, content_index: 0, delta }),
  );
  return [added({ content: [] }), ...deltas, done];
}

export const responses: Protocol = {
  name: "responses",
  path: /\/responses$/,
  read(body) {
    const input: Json[] = typeof body.input === "string" ? [{ role: "user", content: body.input }] : (body.input ?? []);
    const { system, messages } = byRole(input);
    return {
      model: body.model,
      stream: body.stream === true,
      system: [body.instructions, system].filter(Boolean).join("\n"),
      messages,
      // For some models Codex sends its tools as an input item.
      tools: [body, ...input].flatMap((holder) => toolNames(holder.tools)),
      toolResults: input
        .filter((item) => item.type?.endsWith("_call_output"))
        .map((item) => ({ id: item.call_id, text: textOf(item.output) })),
    };
  },
  stream(answer) {
    const whole = response(answer);
    const events = whole.output.flatMap((item, index) => itemEvents(item, index, answer));
    const created = namedEvent("response.created", { response: { ...whole, status: "in_progress", output: [] } });
    return {
      content: [created, ...events.slice(0, -1)],
      closing: [...events.slice(-1), namedEvent(`response.${whole.status}`, { response: whole })],
    };
  },
  whole: response,
  error: openAiError,
};
