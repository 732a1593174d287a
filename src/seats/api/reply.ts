import type { LanguageModelV3StreamPart, LanguageModelV3Usage, SharedV3ProviderMetadata } from "@ai-sdk/provider";
import { type Emit, echoSchema, type MessagePart, type ModelReply } from "../loop/model.js";
import { chargeAtPrice } from "../prices/configured-price.js";
import type { ApiSeat } from "../schemas/api.js";

type Prose = Extract<MessagePart, { text: string }>;

function readEcho(metadata: SharedV3ProviderMetadata | undefined): MessagePart["echo"] {
  return echoSchema.safeParse(metadata).data;
}

/** Arguments that are not JSON stay text, which the tool then refuses in words that the model can act on. */
function parseArguments(json: string): unknown {
  try {
    return JSON.parse(json.trim() || "{}");
  } catch {
    return json;
  }
}

function countSpending(tokens: LanguageModelV3Usage, price: ApiSeat["price"]): Pick<ModelReply, "usage" | "costUsd"> {
  const { total: input = 0, cacheRead = 0, cacheWrite = 0 } = tokens.inputTokens;
  const { total: output = 0, reasoning = 0 } = tokens.outputTokens;
  if (input + output === 0) return {};
  const usage = {
    input_tokens: input,
    output_tokens: output,
    cached_input_tokens: cacheRead,
    ...(cacheWrite > 0 && { cache_write_tokens: cacheWrite }),
    reasoning_tokens: reasoning,
  };
  return price ? { usage, costUsd: chargeAtPrice(usage, price) } : { usage };
}

/** Folds a provider's stream into one reply. */
export class ReplyReader {
  /** The service's own word on why the reply ended. A stream that ends without one was cut short. */
  finish: { unified: string; raw: string | undefined } | undefined;
  /** The first error in the stream. Reading goes on, as usage may follow. */
  error: unknown;
  private readonly facts: Omit<ModelReply, "parts" | "cut"> = {};
  private readonly parts: MessagePart[] = [];
  private readonly open = new Map<string, Prose>();

  constructor(
    private readonly price: ApiSeat["price"],
    private readonly emit: Emit,
  ) {}

  get reply(): ModelReply {
    // Services refuse an empty block when it comes back to them.
    const parts = this.parts.filter((part) => part.type === "tool_call" || part.text || part.echo);
    return { ...this.facts, parts, cut: this.finish?.unified === "length" };
  }

  accept(piece: LanguageModelV3StreamPart): void {
    switch (piece.type) {
      case "text-delta":
        this.write("text", piece.id, piece.delta, undefined);
        break;
      case "text-end":
        this.write("text", piece.id, "", piece.providerMetadata);
        break;
      case "reasoning-start":
      case "reasoning-end":
        this.write("reasoning", piece.id, "", piece.providerMetadata);
        break;
      case "reasoning-delta":
        this.write("reasoning", piece.id, piece.delta, piece.providerMetadata);
        break;
      case "tool-call": {
        const { toolCallId: id, toolName: name, input, providerMetadata } = piece;
        this.parts.push({
          type: "tool_call",
          id,
          name,
          input: parseArguments(input),
          echo: readEcho(providerMetadata),
        });
        break;
      }
      case "response-metadata":
        this.facts.model = piece.modelId;
        break;
      case "finish":
        this.finish = piece.finishReason;
        Object.assign(this.facts, countSpending(piece.usage, this.price));
        break;
      case "error":
        this.error ??= piece.error;
        break;
    }
  }

  private write(type: Prose["type"], id: string, text: string, metadata: SharedV3ProviderMetadata | undefined): void {
    let part = this.open.get(`${type} ${id}`);
    if (!part) {
      part = { type, text: "" };
      this.open.set(`${type} ${id}`, part);
      this.parts.push(part);
    }
    part.text += text;
    if (metadata) part.echo = readEcho(metadata);
    if (text) this.emit({ type, text });
  }
}
