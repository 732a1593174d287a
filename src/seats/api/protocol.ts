import { APICallError } from "@ai-sdk/provider";
import type { ApiSeat } from "../schemas/api.js";

/** A seat's `api: "openai"` covers two protocols: Chat Completions, which every service copies, and Responses. */
export type ApiProtocol = "anthropic" | "chat" | "responses";

/** Whether this is one of OpenAI's GPT models, of that version or a later one. */
export function isGptFrom(model: string, major: number, minor: number): boolean {
  const [, itsMajor, itsMinor = "0"] = /^gpt-(\d{1,2})(?:\.(\d+))?(?:-|$)/.exec(model) ?? [];
  return Number(itsMajor) > major || (Number(itsMajor) === major && Number(itsMinor) >= minor);
}

export function chooseProtocol(seat: ApiSeat, url: string, hasTools: boolean): ApiProtocol {
  if (seat.api === "anthropic") return "anthropic";
  if (/(^|\.)api\.openai\.com$/.test(new URL(url).hostname)) return "responses";
  // OPENAI_BASE_URL may name any service, so it gets Responses only where Chat Completions cannot work.
  return !seat.base_url && hasTools && isGptFrom(seat.model, 5, 6) ? "responses" : "chat";
}

/** OpenAI's refusal of a Chat Completions request, which a gateway passes on, says where to send it. */
export function asksForResponses(error: unknown): boolean {
  const refused = APICallError.isInstance(error) && [400, 404].includes(error.statusCode ?? 0);
  return refused && /\bv1\/responses\b|\bResponses API\b/.test(error.responseBody ?? "");
}
