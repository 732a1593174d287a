import { UsageError } from "../base/errors.js";
import { FILE_FILTERS, type Hint, STEPS, wordHint } from "../base/hint.js";
import { counted, grouped } from "../base/text.js";
import type { Masker } from "../privacy/secrets.js";
import {
  type Attachment,
  type Image,
  MAX_REQUEST_CHARS,
  type Masked,
  type Material,
  type Skipped,
} from "./material.js";
import { type Content, listNotes } from "./text-file.js";

export interface Budget {
  chars: number;
  /** Taken already by the question and the request's other fields. */
  usedChars: number;
  /** What to do about too much material, where the limit is not the consultation's. */
  hint?: string;
}

export const MAX_FILES = 5000;
// Beyond these Anthropic takes only smaller images, and the Base64 would not fit into its request of 32 MB.
const MAX_IMAGES = 20;
const MAX_IMAGES_BYTES = 20_000_000;
const MAX_LISTED_SKIPS = 200;
const MAX_LISTED_FILTERED = 10;
const MAX_LISTED_SIZES = 40;
/** A character takes at most three bytes, and masking can shorten a text further. */
const BYTES_PER_CHAR = 4;

type Gathered = Omit<Material, "warnings" | "folder" | "changeSha256">;

/** A mistake when a user asked for the change, but only a quiet day for a routine. */
export class EmptyChangeError extends UsageError {}

export const SMALLER_DIFF_HINT = wordHint`Compare with a nearer revision, or choose files with ${FILE_FILTERS}.`;

export function badMaterial(message: string, hint: Hint | string): UsageError {
  return new UsageError("bad_material", message, hint);
}

/** What has been gathered so far. Past the budget it keeps only sizes, for the error that names them. */
export class Collection {
  readonly #material: Gathered = { attachments: [], images: [], skipped: [], notes: [], masked: [] };
  readonly #sizes: { path: string; amount: number; unit: "character" | "byte" }[] = [];
  #chars: number;
  #unlistedSkips = 0;
  #files = 0;
  readonly #filtered = new Map<string, Skipped>();
  readonly #names = new Set<string>();
  #hasDiff = false;
  #hasEarlier = false;

  constructor(
    private readonly budget: Budget,
    private readonly mask: Masker,
  ) {
    this.#chars = budget.usedChars;
  }

  /** No text that is longer than this can fit. */
  get maxBytes(): number {
    return Math.max(this.budget.chars * BYTES_PER_CHAR, 1_000_000);
  }

  /** Negative once the budget is exceeded. */
  get room(): number {
    return this.budget.chars - this.#chars;
  }

  has({ kind, path }: Attachment): boolean {
    return this.#names.has(`${kind} ${path}`);
  }

  /** For what is masked already. `chars` is what it counts against the budget. */
  addPacked(attachment: Attachment, chars: number, { isEarlier = false } = {}): void {
    const isDiff = attachment.kind === "diff";
    this.#hasDiff ||= isDiff;
    this.#hasEarlier ||= isEarlier;
    this.#sizes.push({ path: attachment.path + (isDiff ? " (diff)" : ""), amount: chars, unit: "character" });
    this.#chars += chars;
    this.#material.attachments.push(attachment);
  }

  addMasked(masked: Masked[]): void {
    for (const entry of masked) this.#material.masked.push(entry);
  }

  add(kind: "file" | "stdin", path: string, content: Extract<Content, { kind: "text" }>): void {
    const { text, found } = this.mask(content.text, kind === "file" ? { path } : {});
    this.#count(path, text.length, "character");
    this.#names.add(`${kind} ${path}`);
    if (this.#chars > this.budget.chars) return;
    const { sha256, bytes, firstLine, masked = [] } = content;
    this.#material.attachments.push({ kind, path, text, sha256, bytes, ...(firstLine && { first_line: firstLine }) });
    this.#material.masked.push(...[...masked, ...found].map((secret) => ({ where: path, ...secret })));
    for (const note of listNotes(content)) this.note(path, note);
  }

  /** Images have limits of their own, and take none of the budget. Of two with one name, the first stays. */
  addImage(image: Image): void {
    const { images } = this.#material;
    if (images.some(({ path }) => path === image.path)) return;
    images.push(image);
    // A folder may have left it out before it was named.
    this.#material.skipped = this.#material.skipped.filter(({ path }) => path !== image.path);
    const isTooLarge = images.reduce((sum, { bytes }) => sum + bytes, 0) > MAX_IMAGES_BYTES;
    if (!isTooLarge && images.length <= MAX_IMAGES) return;
    const limit = isTooLarge ? `${grouped(MAX_IMAGES_BYTES)} bytes of images` : counted(MAX_IMAGES, "image");
    throw badMaterial(
      `With ${image.path}, the request has more than ${limit}, which is the limit.`,
      "Send fewer or smaller images. A follow-up carries the earlier ones too.",
    );
  }

  addTooLarge(path: string, bytes: number): void {
    this.#count(path, bytes, "byte");
  }

  skip(path: string, reason: string, code?: Skipped["code"]): void {
    if (code === "filtered") {
      this.#filtered.set(path, { path, reason, code });
      return;
    }
    const { skipped } = this.#material;
    if (skipped.some((entry) => entry.path === path && entry.reason === reason)) return;
    if (skipped.length < MAX_LISTED_SKIPS) skipped.push({ path, reason, ...(code && { code }) });
    else this.#unlistedSkips++;
  }

  /** For what is sent, but shortened or replaced. */
  note(path: string, note: string): void {
    this.#material.notes.push({ path, note });
  }

  finish(): Gathered {
    if (this.#chars > this.budget.chars) throw this.#tooMuch();
    const filtered = [...this.#filtered.values()];
    this.#material.skipped.push(...filtered.slice(0, MAX_LISTED_FILTERED));
    if (filtered.length > MAX_LISTED_FILTERED) {
      const reason = `${grouped(filtered.length - MAX_LISTED_FILTERED)} more were left out by --path or --exclude`;
      this.#material.skipped.push({ path: "…", reason, code: "filtered" });
    }
    if (this.#unlistedSkips) {
      this.#material.skipped.push({ path: "…", reason: `${grouped(this.#unlistedSkips)} more were left out` });
    }
    return this.#material;
  }

  #count(path: string, amount: number, unit: "character" | "byte"): void {
    this.#sizes.push({ path, amount, unit });
    this.#chars += amount;
    if (++this.#files <= MAX_FILES) return;
    throw badMaterial(
      `The material is more than ${counted(MAX_FILES, "file")}. The largest so far:\n${this.#sizeList()}`,
      this.budget.hint ?? "Name a smaller folder or a narrower glob.",
    );
  }

  get #tooMuchHint(): Hint | string {
    const raise = `Add --max-request-chars ${this.#chars} (limits.max_request_chars in the config)`;
    const review = this.#hasDiff ? wordHint` For a large change, ${STEPS.review} splits it into parts.` : "";
    const lines = this.#files > 0 ? "\n-f FILE:FROM-TO sends some lines of a file, and -f FILE:-200 its last 200." : "";
    if (this.budget.hint) return this.budget.hint;
    const lead = this.#chars > MAX_REQUEST_CHARS ? "No limit can be that high. Send" : `${raise}, or send`;
    const sendLess = {
      shell: `${lead} less, with --path or --exclude.${lines}`,
      mcp: "Send less, with paths, exclude or FILE:FROM-TO in files. The user can raise limits.max_request_chars in the config.",
    };
    return wordHint`${sendLess}${review}`;
  }

  #tooMuch(): UsageError {
    const about = this.#sizes.some(({ unit }) => unit === "byte") ? "about " : "";
    const total = `${about}${counted(this.#chars, "character")}`;
    const isMaterialsFault = !this.#hasEarlier && this.budget.usedChars <= this.budget.chars;
    return new UsageError(
      isMaterialsFault ? "bad_material" : "bad_request",
      `The request${this.#hasEarlier ? ", with the earlier material," : ""} comes to ${total}, and the limit is ${grouped(this.budget.chars)}:\n${this.#sizeList()}`,
      this.#tooMuchHint,
    );
  }

  #sizeList(): string {
    const sizes = this.#sizes.toSorted((a, b) => b.amount - a.amount);
    const lines = sizes.slice(0, MAX_LISTED_SIZES).map(({ path, amount, unit }) => `${path}: ${counted(amount, unit)}`);
    const rest = sizes.slice(MAX_LISTED_SIZES);
    const restChars = rest.reduce((sum, { amount }) => sum + amount, 0);
    if (rest.length) lines.push(`${counted(rest.length, "smaller file")}: ${counted(restChars, "character")}`);
    lines.push(`the question and its context: ${counted(this.budget.usedChars, "character")}`);
    return lines.map((line) => `  ${line}`).join("\n");
  }
}
