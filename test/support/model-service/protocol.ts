import type { IncomingHttpHeaders } from "node:http";

/** A request body as a vendor's client wrote it. The tests read whatever part they care about. */
// biome-ignore lint/suspicious/noExplicitAny: four vendors' formats, of which only a few fields are read
export type Json = any;

export type ProtocolName = "anthropic" | "responses" | "chat" | "gemini";

/** What a request says, in the same terms for every protocol. */
export interface Conversation {
  model: string;
  stream: boolean;
  /** System and developer instructions, joined. */
  system: string;
  messages: { role: "user" | "assistant"; text: string }[];
  /** Names of the tools on offer. One in a Responses namespace reads `namespace.name`. */
  tools: string[];
  toolResults: { id: string; text: string }[];
}

export interface ModelRequest extends Conversation {
  protocol: ProtocolName;
  path: string;
  headers: IncomingHttpHeaders;
  raw: string;
  body: Json;
  bytes: number;
  /** On the clock of `performance.now()`. */
  arrivedAt: number;
  /** When the reply was complete, on the same clock. */
  answeredAt?: number;
  /** The last user message that has text; tool results and a CLI's own reminders do not count. */
  lastUserText: string;
  /** Whether the client left before the reply was complete. */
  abandoned: boolean;
  /** Settles if the client leaves early. Await it to hold a reply for as long as the client waits. */
  clientGone: Promise<void>;
}

export interface ToolCall {
  name: string;
  /** A string calls one of Responses' free-form tools, such as apply_patch. */
  input: Record<string, unknown> | string;
  id?: string;
}

/** An empty object is an empty answer. */
export interface Answer {
  /** A string is streamed in a few pieces; an array gives the pieces. */
  text?: string | string[];
  reasoning?: string;
  toolCalls?: ToolCall[];
  /** `max_tokens` reports a token cut; `drop` breaks the connection after the content. */
  end?: "max_tokens" | "drop";
  usage?: { input: number; output: number; cached?: number };
  /** The model to name in the reply, if not the one asked for. */
  model?: string;
  delayMs?: number;
  /** Sends the content, then waits for this before it ends the stream. */
  holdEnd?: Promise<unknown>;
}

export interface HttpError {
  status: number;
  message?: string;
  headers?: Record<string, string>;
  /** Replaces the protocol's usual error body. */
  body?: unknown;
  delayMs?: number;
}

/** The connection is reset before any response. */
interface Reset {
  reset: true;
  delayMs?: number;
}

export type Reply = string | Answer | HttpError | Reset;

/** An answer with every default filled in. */
export interface FullAnswer {
  id: string;
  model: string;
  pieces: string[];
  text: string;
  reasoning?: string;
  toolCalls: Required<ToolCall>[];
  cut: boolean;
  usage: { input: number; output: number; cached?: number };
}

export interface Protocol {
  name: ProtocolName;
  path: RegExp;
  read(body: Json, path: string): Conversation;
  /** Server-sent events, in two parts so that a stream can be held or dropped between them. */
  stream(answer: FullAnswer): { content: string[]; closing: string[] };
  whole(answer: FullAnswer): unknown;
  error(status: number, message: string): unknown;
}

export function dataEvent(data: unknown): string {
  return `data: ${JSON.stringify(data)}\n\n`;
}

export function namedEvent(type: string, fields: object = {}): string {
  return `event: ${type}\n${dataEvent({ type, ...fields })}`;
}

/** The text of content that is a string or a list of parts. */
export function textOf(content: Json): string {
  if (!Array.isArray(content)) return typeof content === "string" ? content : "";
  return content.flatMap((part) => (typeof part.text === "string" ? [part.text] : [])).join("\n");
}

/** Splits the messages of both OpenAI protocols, where instructions are messages too. */
export function byRole(messages: Json[]): Pick<Conversation, "system" | "messages"> {
  const withRole = (...roles: string[]) => messages.filter((message) => roles.includes(message.role));
  return {
    system: withRole("system", "developer")
      .map((message) => textOf(message.content))
      .join("\n"),
    messages: withRole("user", "assistant").map(({ role, content }) => ({ role, text: textOf(content) })),
  };
}

export function openAiError(status: number, message: string): unknown {
  const code = { 401: "invalid_api_key", 404: "model_not_found", 429: "rate_limit_exceeded" }[status] ?? null;
  return { error: { message, type: status >= 500 ? "server_error" : "invalid_request_error", param: null, code } };
}
