import { dataEvent, type FullAnswer, type Json, type Protocol, textOf } from "./protocol.js";

const STATUSES: Record<number, string> = {
  400: "INVALID_ARGUMENT",
  401: "UNAUTHENTICATED",
  404: "NOT_FOUND",
  429: "RESOURCE_EXHAUSTED",
};

function parts({ reasoning, pieces, toolCalls }: FullAnswer): object[] {
  return [
    ...(reasoning ? [{ text: reasoning, thought: true }] : []),
    ...pieces.map((text) => ({ text })),
    ...toolCalls.map(({ id, name, input }) => ({ functionCall: { id, name, args: input } })),
  ];
}

function finished({ cut, model, usage }: FullAnswer, content: object[]) {
  return {
    candidates: [{ index: 0, content: { role: "model", parts: content }, finishReason: cut ? "MAX_TOKENS" : "STOP" }],
    modelVersion: model,
    usageMetadata: {
      promptTokenCount: usage.input,
      candidatesTokenCount: usage.output,
      totalTokenCount: usage.input + usage.output,
    },
  };
}

export const gemini: Protocol = {
  name: "gemini",
  path: /:(streamG|g)enerateContent$/,
  read(body, path) {
    const contents: Json[] = body.contents ?? [];
    return {
      model: /models\/([^:]+):/.exec(path)?.[1] ?? "",
      stream: path.endsWith(":streamGenerateContent"),
      system: textOf(body.systemInstruction?.parts),
      messages: contents.map(({ role, parts }) => ({
        role: role === "model" ? "assistant" : "user",
        text: textOf(parts),
      })),
      tools: (body.tools ?? []).flatMap((tool: Json) => tool.functionDeclarations ?? []).map((tool: Json) => tool.name),
      toolResults: contents
        .flatMap((content) => content.parts)
        .flatMap((part) => part.functionResponse ?? [])
        .map((result) => ({ id: result.id, text: JSON.stringify(result.response) })),
    };
  },
  stream: (answer) => ({
    content: parts(answer).map((part) =>
      dataEvent({ candidates: [{ index: 0, content: { role: "model", parts: [part] } }] }),
    ),
    closing: [dataEvent(finished(answer, [{ text: "" }]))],
  }),
  whole: (answer) => finished(answer, parts(answer)),
  error: (code, message) => ({ error: { code, message, status: STATUSES[code] ?? "INTERNAL" } }),
};
