import type { LanguageModelV3CallOptions, LanguageModelV3FilePart, LanguageModelV3TextPart } from "@ai-sdk/provider";
import { computeHash } from "../../base/hash.js";
import type { ModelRequest } from "../loop/model.js";
import type { ApiSeat } from "../schemas/api.js";
import type { ApiProtocol } from "./protocol.js";

const CACHE_MARK = { anthropic: { cacheControl: { type: "ephemeral" } } };

/** Some compatible services refuse a field that they do not know. */
function takesCacheKey({ cache_key, base_url, model }: ApiSeat): boolean {
  return cache_key ?? (base_url === undefined || /^(gpt-\d|o\d)/.test(model));
}

/** Anthropic caches whole blocks, up to a mark. OpenAI finds the shared text by itself. */
function splitText({ api }: ApiSeat, text: string, sharedEnd: number | undefined): LanguageModelV3TextPart[] {
  if (api !== "anthropic" || sharedEnd === undefined) return [{ type: "text", text }];
  return [
    { type: "text", text: text.slice(0, sharedEnd), providerOptions: CACHE_MARK },
    { type: "text", text: text.slice(sharedEnd) },
  ];
}

/** Adds a seat's images to the first message, and asks the service to cache what both rounds share. */
export function addTurnExtras(
  options: LanguageModelV3CallOptions,
  seat: ApiSeat,
  protocol: ApiProtocol,
  { messages: [first], turn }: ModelRequest,
): LanguageModelV3CallOptions {
  // A compacted history opens with a summary and then the prompt. The request for that summary has no prompt.
  if (!turn || first?.role !== "user" || !first.text.endsWith(turn.prompt)) return options;
  const { images = [], sharedChars } = turn;
  const sharedEnd = first.text === turn.prompt ? sharedChars : undefined;
  const content = [
    ...images.map(({ media_type, data }): LanguageModelV3FilePart => ({ type: "file", mediaType: media_type, data })),
    ...splitText(seat, first.text, sharedEnd),
  ];
  const firstUser = options.prompt.find(({ role }) => role === "user");
  const prompt = options.prompt.map((message) =>
    message === firstUser && message.role === "user" ? { ...message, content } : message,
  );
  if (seat.api !== "openai" || sharedEnd === undefined || !takesCacheKey(seat)) return { ...options, prompt };

  // Requests with one key go to the same machine, which is where the cache is.
  const key = computeHash(first.text.slice(0, sharedEnd)).slice(0, 32);
  const openai = {
    ...options.providerOptions?.openai,
    [protocol === "responses" ? "promptCacheKey" : "prompt_cache_key"]: key,
  };
  return { ...options, prompt, providerOptions: { ...options.providerOptions, openai } };
}
