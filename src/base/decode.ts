import { getBOMEncoding, legacyHookDecode, normalizeEncoding, TextDecoder } from "@exodus/bytes/encoding-lite.js";
import { UsageError } from "./errors.js";

/** The one way from bytes to text. A byte order mark wins over `encoding`; bytes that do not fit become U+FFFD. */
export function decode(bytes: Uint8Array, encoding = "utf-8"): string {
  return legacyHookDecode(bytes, encoding);
}

/** Tells a file that holds U+FFFD from one in which `decode` has to replace bytes. */
export function isWellEncoded(bytes: Uint8Array, encoding = "utf-8"): boolean {
  try {
    new TextDecoder(getBOMEncoding(bytes) ?? encoding, { fatal: true }).decode(bytes);
    return true;
  } catch {
    return false;
  }
}

/** Checks an encoding's name and returns its standard form. Call it before decoding with that name. */
export async function loadEncoding(name: string): Promise<string> {
  const encoding = normalizeEncoding(name);
  if (!encoding || encoding === "replacement") {
    const hint = "Use a name such as gbk, big5, shift_jis, euc-kr, windows-1252 or utf-16le.";
    throw new UsageError("bad_usage", `"${name}" is not a known encoding.`, hint);
  }
  // This adds the Chinese, Japanese and Korean tables, which are too large to load at every start.
  await import("@exodus/bytes/encoding.js");
  return encoding;
}

/** `decode` and `isWellEncoded` for input that is too long to hold. `start` is its first bytes. */
export class StreamDecoder {
  isWellEncoded = true;
  readonly #lenient: InstanceType<typeof TextDecoder>;
  readonly #strict: InstanceType<typeof TextDecoder>;

  constructor(start: Uint8Array, encoding = "utf-8") {
    this.#lenient = new TextDecoder(getBOMEncoding(start) ?? encoding);
    this.#strict = new TextDecoder(this.#lenient.encoding, { fatal: true });
  }

  /** Call it with no bytes at the end. */
  decode(bytes?: Uint8Array): string {
    const options = { stream: bytes !== undefined };
    try {
      if (this.isWellEncoded) this.#strict.decode(bytes, options);
    } catch {
      this.isWellEncoded = false;
    }
    return this.#lenient.decode(bytes, options);
  }
}
