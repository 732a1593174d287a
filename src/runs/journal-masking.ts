import { isTooDeep } from "../base/nesting.js";
import { GATHER_MS, MaskedStream } from "../privacy/masked-stream.js";
import type { Masker } from "../privacy/secrets.js";
import type { ProgressEvent } from "../seats/events.js";

/** The name that a value has: its list's, the one beside it in a `name` and `value` pair, or else its key. */
function findName(holder: object, key: string, holderName: string): string {
  if (Array.isArray(holder)) return holderName;
  const paired: unknown = key === "value" && (Reflect.get(holder, "name") ?? Reflect.get(holder, "key"));
  return typeof paired === "string" ? paired : key;
}

/** A copy of a JSON-like value with every string in it masked. */
export function maskedCopy<Value>(value: Value, mask: Masker): Value {
  const copy = structuredClone([value] as const);
  const pending: [object, string][] = [[copy, ""]];
  for (const [holder, holderName] of pending) {
    for (const [key, item] of Object.entries(holder)) {
      const name = findName(holder, key, holderName);
      if (typeof item === "string") Reflect.set(holder, key, mask(item, { name }).text);
      else if (typeof item === "object" && item !== null) pending.push([item, name]);
    }
  }
  return copy[0];
}

const TOO_DEEP: ProgressEvent = { type: "notice", message: "an event was nested too deeply to keep" };

/**
 * Masks a turn's progress on its way to a journal. Streamed text is passed on in whole lines, a few times a second,
 * since a secret that arrives in two pieces would pass a masker that saw each alone.
 */
export class ProgressMasker {
  private readonly streams: Record<"reasoning" | "text", MaskedStream>;
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly mask: Masker,
    private readonly emit: (event: ProgressEvent) => void,
  ) {
    this.streams = { reasoning: new MaskedStream(mask), text: new MaskedStream(mask) };
  }

  accept(event: ProgressEvent): void {
    if (event.type === "text" || event.type === "reasoning") {
      if (event.type === "text") this.pass("reasoning", this.streams.reasoning.takeAll());
      else this.pass("text", this.streams.text.takeDecided());
      this.streams[event.type].append(event.text);
      this.timer ??= setTimeout(() => this.release("takeDecided"), GATHER_MS);
      return;
    }
    // These two can arrive in the middle of a line. Any other event follows the end of a message.
    this.release(event.type === "notice" || event.type === "steered" ? "takeDecided" : "takeAll");
    this.emit(isTooDeep(event) ? TOO_DEEP : maskedCopy(event, this.mask));
  }

  /** Text still held is dropped, because the terminal event has all of it. */
  end(): void {
    this.streams.text.takeAll();
    this.release("takeAll");
  }

  get hadSecret(): boolean {
    return this.streams.text.hadSecret || this.streams.reasoning.hadSecret;
  }

  private release(how: "takeDecided" | "takeAll"): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    for (const type of ["reasoning", "text"] as const) this.pass(type, this.streams[type][how]());
  }

  private pass(type: "reasoning" | "text", text: string): void {
    if (text) this.emit({ type, text });
  }
}
