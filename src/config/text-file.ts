import { closeSync, openSync, readSync } from "node:fs";
import { decode, isWellEncoded } from "../base/decode.js";
import { readErrno, readErrorMessage, UsageError, type UsageErrorCode } from "../base/errors.js";
import { grouped } from "../base/text.js";

/** What a file is to the user, for errors about it. */
export interface TextSource {
  /** A path, or "stdin". */
  name: string;
  /** "config", "request", ... */
  role: string;
  code: UsageErrorCode;
  maxBytes: number;
}

export function tooLarge({ name, role, code, maxBytes }: TextSource): UsageError {
  return new UsageError(
    code,
    `${name}: a ${role} may have at most ${grouped(maxBytes)} bytes.`,
    "Check that this is the right file. Large material belongs in files sent with -f.",
  );
}

const REASONS: Record<string, string> = {
  ENOENT: "there is no such file",
  EISDIR: "it is a folder",
  EACCES: "permission denied",
};

/** Stops at the limit, so that a huge file or an endless device is refused at once. */
export function readBytes(source: TextSource): Buffer {
  const chunks: Buffer[] = [];
  let size = 0;
  let file: number | undefined;
  try {
    file = openSync(source.name, "r");
    while (size <= source.maxBytes) {
      const chunk = Buffer.allocUnsafe(65_536);
      const count = readSync(file, chunk);
      if (count === 0) return Buffer.concat(chunks);
      chunks.push(chunk.subarray(0, count));
      size += count;
    }
  } catch (error) {
    const reason = REASONS[readErrno(error) ?? ""] ?? readErrorMessage(error);
    throw new UsageError(source.code, `Cannot read the ${source.role} ${source.name}: ${reason}.`, "Check the path.");
  } finally {
    if (file !== undefined) closeSync(file);
  }
  throw tooLarge(source);
}

/** UTF-8, or UTF-16 with a byte order mark. Anything else is refused, because a wrong guess would garble it. */
export function decodeText(bytes: Buffer, { name, role, code }: TextSource): string {
  const text = decode(bytes);
  const refuse = (character: string, problem: string): never => {
    const line = text.slice(0, text.indexOf(character)).split("\n").length;
    throw new UsageError(code, `${name}:${line}: the ${role} ${problem}.`, "Save it as UTF-8.");
  };
  if (text.includes("\0")) refuse("\0", "has zero bytes, so it is binary, UTF-32, or UTF-16 with no byte order mark");
  if (text.includes("\ufffd") && !isWellEncoded(bytes)) refuse("\ufffd", "is not UTF-8 or UTF-16 text");
  return text;
}
