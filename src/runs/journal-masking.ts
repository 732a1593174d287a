import { isTooDeep } from "../base/nesting.js";
import type { Masker } from "../privacy/secrets.js";
import type { ProgressEvent } from "../seats/events.js";

/** A copy of a JSON-like value with every string in it masked. */
export function maskedCopy<Value>(value: Value, mask: Masker): Value {
  const copy = structuredClone([value] as const);
  const pending: object[] = [copy];
  for (const holder of pending) {
    for (const [key, item] of Object.entries(holder)) {
      if (typeof item === "string") Reflect.set(holder, key, mask(item).text);
      else if (typeof item === "object" && item !== null) pending.push(item);
    }
  }
  return copy[0];
}

const GATHER_MS = 200;
const TOO_DEEP: ProgressEvent = { type: "notice", message: "an event was nested too deeply to keep" };

/** Where text can be cut without cutting a secret: after a line, unless a private key is still open. */
function safeCut(text: string): number {
  const keyStart = text.lastIndexOf("-----BEGIN ");
  const keyIsOpen = keyStart !== -1 && !text.includes("-----END ", keyStart);
  return text.lastIndexOf("\n", keyIsOpen ? keyStart : text.length) + 1;
}

/**
 * Masks a turn's progress on its way to a journal. Streamed text is passed on in whole lines, a few times a second,
 * since a secret that arrives in two pieces would pass a masker that saw each alone.
 */
export class ProgressMasker {
  private held: { type: "text" | "reasoning"; text: string } | undefined;
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly mask: Masker,
    private readonly emit: (event: ProgressEvent) => void,
  ) {}

  accept(event: ProgressEvent): void {
    if (event.type !== this.held?.type) this.release(Number.POSITIVE_INFINITY);
    if (event.type !== "text" && event.type !== "reasoning") {
      this.emit(isTooDeep(event) ? TOO_DEEP : maskedCopy(event, this.mask));
      return;
    }
    this.held = { type: event.type, text: (this.held?.text ?? "") + event.text };
    this.timer ??= setTimeout(() => this.release(safeCut(this.held?.text ?? "")), GATHER_MS);
  }

  /** Text still held is dropped, because the terminal event has all of it. */
  end(): void {
    this.release(this.held?.type === "reasoning" ? Number.POSITIVE_INFINITY : 0);
    this.held = undefined;
  }

  private release(length: number): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    if (!this.held || length === 0) return;
    const { type, text } = this.held;
    this.held = length < text.length ? { type, text: text.slice(length) } : undefined;
    if (text) this.emit({ type, text: this.mask(text.slice(0, length)).text });
  }
}
