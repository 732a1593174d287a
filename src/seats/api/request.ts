import type { LanguageModelV3, LanguageModelV3CallOptions, LanguageModelV3Message } from "@ai-sdk/provider";
import type { Message, ModelRequest } from "../loop/model.js";
import type { ApiSeat } from "../schemas/api.js";
import type { Effort } from "../schemas/common.js";
import type { Endpoint } from "./endpoint.js";

const THINKING_BUDGETS: Record<Effort, number> = { low: 2048, medium: 8192, high: 16_384, max: 30_000 };
/** Claude takes an effort from version 4.6 on. Earlier ones, and other vendors' models, take a budget. */
const TAKES_EFFORT = /claude-[a-z]+-(4[.-][6-9]\b|[5-9])/;
/** The Messages protocol needs a limit, and the provider knows only those of Claude's models. */
const FOREIGN_MODEL_OUTPUT_TOKENS = 8192;

export async function createProvider(
  seat: ApiSeat,
  endpoint: Endpoint,
  fetch: typeof globalThis.fetch,
): Promise<LanguageModelV3> {
  // An empty key, unlike none, keeps a provider from looking in process.env.
  const settings = { baseURL: endpoint.url, apiKey: endpoint.key ?? "", fetch };
  if (seat.api === "anthropic") {
    const { createAnthropic } = await import("@ai-sdk/anthropic");
    return createAnthropic(settings).languageModel(seat.model);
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

function wireMessage(message: Message): LanguageModelV3Message {
  switch (message.role) {
    case "user":
      return { role: "user", content: [{ type: "text", text: message.text }] };
    case "assistant":
      return {
        role: "assistant",
        content: message.parts.map(({ echo: providerOptions, ...part }) =>
          part.type === "tool_call"
            ? {
                type: "tool-call",
                toolCallId: part.id,
                toolName: part.name,
                input: sendable(part.input),
                providerOptions,
              }
            : { type: part.type, text: part.text, providerOptions },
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

function reasoningOptions({ api, model, effort }: ApiSeat): LanguageModelV3CallOptions["providerOptions"] {
  if (!effort) return undefined;
  if (api === "openai") return { openai: { reasoningEffort: effort === "max" ? "high" : effort } };
  if (TAKES_EFFORT.test(model)) return { anthropic: { effort, thinking: { type: "adaptive" } } };
  return { anthropic: { thinking: { type: "enabled", budgetTokens: THINKING_BUDGETS[effort] } } };
}

export function callOptions(seat: ApiSeat, { system, messages, tools }: ModelRequest): LanguageModelV3CallOptions {
  const prompt = messages.map(wireMessage);
  const last = prompt.at(-1);
  // With tools the whole history will be sent again, and Anthropic caches it only when asked to.
  if (last && tools.length > 0) last.providerOptions = { anthropic: { cacheControl: { type: "ephemeral" } } };
  const needsLimit = seat.api === "anthropic" && !seat.model.includes("claude");
  return {
    prompt: system ? [{ role: "system", content: system }, ...prompt] : prompt,
    tools: tools.map(({ name, description, inputSchema }) => ({ type: "function", name, description, inputSchema })),
    maxOutputTokens: seat.max_output_tokens ?? (needsLimit ? FOREIGN_MODEL_OUTPUT_TOKENS : undefined),
    providerOptions: reasoningOptions(seat),
  };
}
