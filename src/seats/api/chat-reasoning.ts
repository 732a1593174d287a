// Services on Chat Completions want a model's reasoning back in a tool loop, each in a field of its own.
import type { SharedV3ProviderOptions } from "@ai-sdk/provider";
import * as z from "zod";
import type { Message, MessagePart } from "../loop/model.js";
import { isDeepSeek } from "./effort.js";

const detailSchema = z.record(z.string(), z.json());
type ReasoningDetail = z.infer<typeof detailSchema>;

const deltaSchema = z.object({
  reasoning_content: z.string().optional().catch(undefined),
  reasoning_details: z.array(detailSchema).catch([]),
});

/** The kinds of OpenRouter's details that come in pieces, and the field that grows. Any other kind comes whole. */
const GROWING_FIELD = new Map<unknown, string>([
  ["reasoning.text", "text"],
  ["reasoning.summary", "summary"],
]);

function readText(detail: ReasoningDetail): string {
  return String(detail[GROWING_FIELD.get(detail.type) ?? ""] ?? "");
}

/** Collects what the provider drops from a reply: OpenRouter's details, and DeepSeek's field when it is empty. */
export class ReasoningCollector {
  private hasContentField = false;
  private readonly details: ReasoningDetail[] = [];

  accept(delta: unknown): void {
    const { reasoning_content, reasoning_details = [] } = deltaSchema.safeParse(delta).data ?? {};
    this.hasContentField ||= reasoning_content !== undefined;
    for (const piece of reasoning_details) {
      const last = this.details.at(-1);
      const field = GROWING_FIELD.get(piece.type);
      // A signature covers its block's whole text, and arrives in a piece of its own.
      if (
        last &&
        field &&
        last.type === piece.type &&
        last.index === piece.index &&
        !(last.signature && piece[field])
      ) {
        const given = Object.entries(piece).filter(([, value]) => value);
        Object.assign(last, Object.fromEntries(given), { [field]: readText(last) + readText(piece) });
      } else this.details.push(piece);
    }
  }

  /** The reply's parts, with what was collected as the echo of its reasoning. */
  addTo(parts: MessagePart[]): MessagePart[] {
    const thought = parts.find((part) => part.type === "reasoning");
    const given = thought?.type === "reasoning" ? thought.text : "";
    const emptyField = this.hasContentField && !given;
    if (this.details.length === 0 && !emptyField) return parts;
    const message = this.details.length > 0 ? { reasoning_details: this.details } : { reasoning_content: "" };
    // Whoever stores the conversation looks for secrets in the text, and not in the echo.
    const text = given || this.details.map(readText).join("");
    return [{ type: "reasoning", text, echo: { message } }, ...parts.filter((part) => part !== thought)];
  }
}

/** The provider adds these fields to the assistant's message. */
export function buildMessageEcho(message: Message, model: string): SharedV3ProviderOptions | undefined {
  if (message.role !== "assistant") return undefined;
  const thought = message.parts.find((part) => part.type === "reasoning");
  // DeepSeek refuses a history in which a message lacks the field, even one for which it sent none.
  const missing = !thought && isDeepSeek(model) ? { reasoning_content: "" } : undefined;
  const fields = thought?.echo?.message ?? missing;
  return fields && { openaiCompatible: fields };
}

/** The provider reports Gemini's signature under its own name, and looks for it under Google's. */
export function buildPartEcho({ echo }: MessagePart): MessagePart["echo"] {
  const thoughtSignature = echo?.openai?.thoughtSignature;
  return thoughtSignature ? { ...echo, google: { thoughtSignature } } : echo;
}
