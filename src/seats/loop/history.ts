import type { Usage } from "../events.js";
import type { Message } from "./model.js";

/** On the high side for English, about right for code, and by bytes so that it holds for Chinese too. */
const BYTES_PER_TOKEN = 3;
/** Services scale an image down to about this, whatever its size in bytes. */
const TOKENS_PER_IMAGE = 1600;

/** A message as it is stored and measured. A model that needs an image again can read it again. */
export function withoutImages(message: Message): Message {
  return message.role === "tool" ? { ...message, results: message.results.map(({ image, ...rest }) => rest) } : message;
}

export function estimateTokens(value: unknown): number {
  return Math.ceil(Buffer.byteLength(JSON.stringify(value)) / BYTES_PER_TOKEN);
}

/** A conversation's messages. `save` is called on every change, so that a crash loses nothing. */
export class History {
  private measured: { messages: number; tokens: number } | undefined;

  constructor(
    private list: Message[] = [],
    readonly save: (messages: readonly Message[]) => void = () => {},
  ) {}

  get messages(): readonly Message[] {
    return this.list;
  }

  add(...messages: Message[]): void {
    this.list.push(...messages);
    this.save(this.list);
  }

  replace(messages: Message[]): void {
    this.list = [];
    this.measured = undefined;
    this.add(...messages);
  }

  /** Takes the service's own count of all the messages so far and of the reply that is about to be added. */
  measure(usage: Usage | undefined): void {
    if (usage) this.measured = { messages: this.list.length + 1, tokens: usage.input_tokens + usage.output_tokens };
  }

  /** The size of the next request. `preamble` is what it holds besides the messages. */
  tokens(preamble: unknown): number {
    const { messages, tokens } = this.measured ?? { messages: 0, tokens: estimateTokens(preamble) };
    const added = this.list.slice(messages);
    const images = added
      .flatMap((message) => (message.role === "tool" ? message.results : []))
      .filter(({ image }) => image);
    return tokens + estimateTokens(added.map(withoutImages)) + images.length * TOKENS_PER_IMAGE;
  }
}
