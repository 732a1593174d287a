import type { LanguageModelV3, LanguageModelV3CallOptions, LanguageModelV3Message } from "@ai-sdk/provider";
import type { Message, ModelRequest } from "../loop/model.js";
import type { ApiSeat } from "../schemas/api.js";
import { buildMessageEcho, buildPartEcho } from "./chat-reasoning.js";
import { buildEffortOptions } from "./effort.js";
import type { Endpoint } from "./endpoint.js";
import type { ApiProtocol } from "./protocol.js";

/** The Messages protocol needs a limit, and the provider knows only those of Claude's models. */
const FOREIGN_MODEL_OUTPUT_TOKENS = 8192;

export async function createProvider(
  seat: ApiSeat,
  endpoint: Endpoint,
  protocol: ApiProtocol,
  fetch: typeof globalThis.fetch,
): Promise<LanguageModelV3> {
  // An empty key, unlike none, keeps a provider from looking in process.env.
  const settings = { baseURL: endpoint.url, apiKey: endpoint.key ?? "", fetch };
  if (protocol === "anthropic") {
    const { createAnthropic } = await import("@ai-sdk/anthropic");
    return createAnthropic(settings).languageModel(seat.model);
  }
  if (protocol === "responses") {
    const { createOpenAI } = await import("@ai-sdk/openai");
    return createOpenAI(settings).responses(seat.model);
  }
  const { createOpenAICompatible } = await import("@ai-sdk/openai-compatible");
  return createOpenAICompatible({
    ...settings,
    name: "openai",
    includeUsage: true,
    // OpenAI's own models refuse the old name of this field, which is the only one that most other services know.
    transformRequestBody: ({ max_tokens, ...body }) => ({
      ...body,
      [/^(gpt-[5-9]|o\d)/.test(seat.model) ? "max_completion_tokens" : "max_tokens"]: max_tokens,
    }),
  }).chatModel(seat.model);
}

/** Services refuse a history in which a call's arguments are not an object, even if their own model wrote them. */
function sendable(input: unknown): unknown {
  return typeof input === "object" && input !== null && !Array.isArray(input) ? input : {};
}

function wireMessage(message: Message, model: string): LanguageModelV3Message {
  switch (message.role) {
    case "user":
      return { role: "user", content: [{ type: "text", text: message.text }] };
    case "assistant":
      return {
        role: "assistant",
        providerOptions: buildMessageEcho(message, model),
        content: message.parts.map((part) =>
          part.type === "tool_call"
            ? {
                type: "tool-call",
                toolCallId: part.id,
                toolName: part.name,
                input: sendable(part.input),
                providerOptions: buildPartEcho(part),
              }
            : { type: part.type, text: part.text, providerOptions: part.echo },
        ),
      };
    case "tool":
      return {
        role: "tool",
        content: message.results.map(({ id, name, output, is_error }) => ({
          type: "tool-result",
          toolCallId: id,
          toolName: name,
          output: { type: is_error ? "error-text" : "text", value: output },
        })),
      };
  }
}

/** Chat Completions has no place for an image in a tool's result. Every protocol takes one in a message after it. */
function wireImages(message: Message): LanguageModelV3Message[] {
  if (message.role !== "tool") return [];
  const content = message.results.flatMap(({ id, image }) =>
    image
      ? [
          { type: "text" as const, text: `The image from call ${id}:` },
          { type: "file" as const, mediaType: image.media_type, data: image.data },
        ]
      : [],
  );
  return content.length > 0 ? [{ role: "user", content }] : [];
}

function buildProviderOptions(seat: ApiSeat, protocol: ApiProtocol): LanguageModelV3CallOptions["providerOptions"] {
  const effort = buildEffortOptions(seat, protocol);
  if (protocol === "anthropic") return { anthropic: effort };
  // Unless told otherwise, OpenAI keeps every request to Responses. Its reasoning then travels with the history.
  return { openai: protocol === "responses" ? { ...effort, store: false } : effort };
}

export function callOptions(
  seat: ApiSeat,
  protocol: ApiProtocol,
  { system, messages, tools }: ModelRequest,
): LanguageModelV3CallOptions {
  const prompt = messages.flatMap((message) => [wireMessage(message, seat.model), ...wireImages(message)]);
  const last = prompt.at(-1);
  // With tools the whole history will be sent again, and Anthropic caches it only when asked to.
  if (last && tools.length > 0) last.providerOptions = { anthropic: { cacheControl: { type: "ephemeral" } } };
  const needsLimit = seat.api === "anthropic" && !seat.model.includes("claude");
  // Responses would make every optional argument of a tool a required one.
  const strict = protocol === "responses" ? false : undefined;
  return {
    prompt: system ? [{ role: "system", content: system }, ...prompt] : prompt,
    tools: tools.map(({ name, description, inputSchema }) => ({
      type: "function",
      name,
      description,
      inputSchema,
      strict,
    })),
    maxOutputTokens: seat.max_output_tokens ?? (needsLimit ? FOREIGN_MODEL_OUTPUT_TOKENS : undefined),
    providerOptions: buildProviderOptions(seat, protocol),
  };
}
