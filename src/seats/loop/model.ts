import * as z from "zod";
import type { TurnExtras } from "../backend.js";
import type { ProgressEvent, SeatError, Usage } from "../events.js";

/** What a vendor wants back with a part, such as the signature of a thought. */
export const echoSchema = z.record(z.string(), z.record(z.string(), z.json().optional())).optional();

const toolCallSchema = z.object({
  type: z.literal("tool_call"),
  id: z.string(),
  name: z.string(),
  input: z.unknown(),
  echo: echoSchema,
});
export type ToolCall = z.infer<typeof toolCallSchema>;

const partSchema = z.union([
  z.object({ type: z.enum(["text", "reasoning"]), text: z.string(), echo: echoSchema }),
  toolCallSchema,
]);
export type MessagePart = z.infer<typeof partSchema>;

const toolResultSchema = z.object({
  id: z.string(),
  name: z.string(),
  output: z.string(),
  is_error: z.boolean(),
  /** Sent for the rest of the run, and never stored. `data` is Base64. */
  image: z.object({ media_type: z.string(), data: z.string() }).optional(),
});
export type ToolResult = z.infer<typeof toolResultSchema>;
export type ToolImage = NonNullable<ToolResult["image"]>;

/** Conversations are stored in this form, so it belongs to us and not to a provider library. */
export const messageSchema = z.discriminatedUnion("role", [
  z.object({ role: z.literal("user"), text: z.string() }),
  z.object({ role: z.literal("assistant"), parts: z.array(partSchema) }),
  z.object({ role: z.literal("tool"), results: z.array(toolResultSchema) }),
]);
export type Message = z.infer<typeof messageSchema>;

export type Emit = (event: ProgressEvent) => void;

export interface ToolOffer {
  name: string;
  description: string;
  inputSchema: Record<string, unknown>;
}

export interface ModelRequest {
  system: string;
  messages: readonly Message[];
  tools: readonly ToolOffer[];
  /** For a seat at the table: its prompt, and what goes with that. */
  turn?: TurnExtras & { prompt: string };
}

export interface ModelFailure {
  error: SeatError;
  /** The same request may well succeed later. */
  transient: boolean;
  /** The model had begun to write, so the request may be billed. */
  afterOutput?: boolean;
  retryAfterMs?: number | undefined;
}

export interface ModelReply {
  /** After a failure, what had arrived. */
  parts: MessagePart[];
  /** The token limit ended the reply. */
  cut: boolean;
  model?: string | undefined;
  usage?: Usage | undefined;
  costUsd?: number | undefined;
  failure?: ModelFailure | undefined;
}

export interface Model {
  readonly contextTokens: number;
  /** Makes one request and never rejects. Text and reasoning go to `emit` as they arrive. */
  ask(request: ModelRequest, signal: AbortSignal, emit: Emit): Promise<ModelReply>;
}

export function joinText(parts: readonly MessagePart[]): string {
  return parts.map((part) => (part.type === "text" ? part.text : "")).join("");
}

export function listCalls(parts: readonly MessagePart[]): ToolCall[] {
  return parts.filter((part) => part.type === "tool_call");
}
