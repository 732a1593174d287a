import { findUndecidedTail, type Masker } from "./secrets.js";

/** How long pieces are gathered before they are masked. */
export const GATHER_MS = 200;
/** How much of the text before a line is read again with it. */
const CONTEXT_CHARS = 16_000;

/** A text that arrives in pieces, and leaves in masked lines. */
export class MaskedStream {
  hadSecret = false;
  private context = "";
  private held = "";

  constructor(private readonly mask: Masker) {}

  append(piece: string): void {
    this.held += piece;
  }

  /** The lines that no later text can change. */
  takeDecided(): string {
    if (!this.held.includes("\n")) return "";
    return this.take(findUndecidedTail(this.held));
  }

  takeAll(): string {
    return this.take(this.held.length);
  }

  /** Masks the lines together with those before them, which may hold a secret's name. Masking moves no line. */
  private take(length: number): string {
    if (length === 0) return "";
    const lines = this.held.slice(0, length);
    const text = this.context + lines;
    const contextLines = this.context.split("\n").length - 1;
    const masked = this.mask(text).text.split("\n").slice(contextLines).join("\n");
    this.hadSecret ||= masked !== lines;
    this.held = this.held.slice(length);
    this.context = (text.endsWith("\n") ? text : `${text}\n`).slice(-CONTEXT_CHARS);
    return masked;
  }
}
