import { constants } from "node:fs";
import { type FileHandle, open, stat } from "node:fs/promises";
import { decode, isWellEncoded } from "../base/decode.js";
import { readErrno, readErrorMessage } from "../base/errors.js";
import { computeHash } from "../base/hash.js";
import { counted } from "../base/text.js";

export interface TextContent {
  kind: "text";
  text: string;
  sha256: string;
  bytes: number;
  /** How many characters stand for bytes that could not be decoded. */
  undecodable: number;
  /** How `text` differs from the file. Each completes a sentence that begins with the file's name. */
  notes?: string[];
  /** For part of a file: where it starts, and what was masked before it was cut out. */
  firstLine?: number;
  masked?: { kind: string; count: number }[];
}

export type Content =
  TextContent | { kind: "binary" | "too_large"; bytes: number } | { kind: "unreadable"; why: string };

/** How much of a file that is too large is looked at, to say whether it is binary. */
export const SAMPLE_BYTES = 8192;

const REASONS: Record<string, string> = {
  ENOENT: "does not exist",
  ENOTDIR: "does not exist",
  EACCES: "cannot be read: permission denied",
  EPERM: "cannot be read: permission denied",
  ELOOP: "is a loop of symbolic links",
  ENAMETOOLONG: "has too long a name",
};

/** Completes a sentence that begins with the file's name. */
export function whyUnreadable(error: unknown): string {
  return REASONS[readErrno(error) ?? ""] ?? `cannot be read: ${readErrorMessage(error)}`;
}

export function countReplacements(text: string): number {
  return text.length - text.replaceAll("\ufffd", "").length;
}

/** As for git, a zero byte makes a file binary. `encoding` comes from `loadEncoding`. */
export function readContent(data: Buffer, encoding?: string): Content {
  const bytes = data.length;
  const text = decode(data, encoding);
  if (text.includes("\0")) return { kind: "binary", bytes };
  const replacements = countReplacements(text);
  const undecodable = replacements > 0 && !isWellEncoded(data, encoding) ? replacements : 0;
  return { kind: "text", text, sha256: computeHash(data), bytes, undecodable };
}

/** All that the user is told about how a text differs from its file. */
export function listNotes({ notes = [], undecodable }: Pick<TextContent, "notes" | "undecodable">): string[] {
  if (undecodable === 0) return notes;
  const replaced = `had bytes that could not be decoded, which were sent as ${counted(undecodable, "replacement character")}`;
  return [...notes, `${replaced}; name its encoding with --encoding, such as gbk or shift_jis`];
}

/** Reads until the end or the limit, because a file may grow meanwhile, and those of /proc claim to be empty. */
async function readUpTo(file: FileHandle, limit: number): Promise<Buffer> {
  const chunks: Buffer[] = [];
  for (let total = 0; total < limit; ) {
    const { buffer, bytesRead } = await file.read({ buffer: Buffer.alloc(Math.min(65_536, limit - total)) });
    if (bytesRead === 0) break;
    chunks.push(buffer.subarray(0, bytesRead));
    total += bytesRead;
  }
  return Buffer.concat(chunks);
}

/** Never waits on a pipe or a device, never holds much more than `maxBytes`, and never rejects. */
export async function readTextFile(path: string, maxBytes: number, encoding?: string): Promise<Content> {
  let file: FileHandle | undefined;
  try {
    const stats = await stat(path);
    if (!stats.isFile()) return { kind: "unreadable", why: "is not a regular file" };
    file = await open(path, constants.O_RDONLY | constants.O_NONBLOCK);
    const data = await readUpTo(file, stats.size > maxBytes ? SAMPLE_BYTES : maxBytes + 1);
    if (stats.size <= maxBytes && data.length <= maxBytes) return readContent(data, encoding);
    const bytes = Math.max(stats.size, data.length);
    return { kind: readContent(data, encoding).kind === "binary" ? "binary" : "too_large", bytes };
  } catch (error) {
    return { kind: "unreadable", why: whyUnreadable(error) };
  } finally {
    await file?.close();
  }
}
