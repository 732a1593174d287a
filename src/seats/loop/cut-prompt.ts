import { grouped } from "../../base/text.js";
import type { Usage } from "../events.js";
import type { Message } from "./model.js";

/** No server's context is smaller. A lower count comes from a server that leaves cached tokens out. */
const SMALLEST_CONTEXT_TOKENS = 500;
/** Leaves room for a tokenizer that does better than `countFewestTokens` expects. */
const MARGIN = 0.75;

/** About a token for each word, three digits or two Chinese characters, and none for spaces and punctuation. */
function countFewestTokens(text: string): number {
  return text.match(/[\u3040-\u9fff]{1,2}|[a-z\u00c0-\u1fff\uac00-\ud7af]{1,12}|\d{1,3}/gi)?.length ?? 0;
}

/**
 * A warning, if the server counted far fewer tokens than it was sent. Ollama drops what exceeds its context and says
 * nothing. Only the newest message is measured, because some servers do not count the earlier ones that they cached.
 */
export function checkPromptWasRead(newest: Message | undefined, usage: Usage | undefined): string | undefined {
  if (!usage || !newest || newest.role === "assistant") return undefined;
  const { input_tokens: input, cached_input_tokens: cached = 0 } = usage;
  const counted = cached > input ? input + cached : input;
  const text = newest.role === "user" ? newest.text : newest.results.map(({ output }) => output).join("\n");
  if (counted < SMALLEST_CONTEXT_TOKENS || counted >= countFewestTokens(text) * MARGIN) return undefined;
  return `The server counted only ${grouped(counted)} input tokens for ${grouped(text.length)} characters, so it probably cut the prompt. Raise its context length (for Ollama, OLLAMA_CONTEXT_LENGTH), or send less.`;
}
