// The files in which a CLI keeps the conversations that its user has had with it.
import { closeSync, existsSync, openSync, readdirSync, readSync } from "node:fs";
import type { Host } from "../../base/host.js";
import { parseJson } from "../../base/json.js";
import { createLineSplitter } from "../../base/json-lines.js";

/** What one line of a transcript tells. */
export interface TranscriptEntry {
  at?: string | undefined;
  cwd?: string | undefined;
  /** The name that its user gave it. */
  name?: string | undefined;
  model?: string | undefined;
  /** Begins a turn. */
  prompt?: string | undefined;
  /** The turn's latest message. */
  answer?: string | undefined;
  ending?: "completed" | "failed" | "cancelled" | undefined;
  /** It is a sub-agent's conversation. */
  isNested?: boolean | undefined;
}

export interface TranscriptFile {
  id: string;
  path: string;
  name?: string | undefined;
}

/** A session whose program is running. */
export interface LiveSession {
  isBusy: boolean;
  /** The socket that takes messages. */
  inbox: string | undefined;
}

export interface TranscriptFormat {
  listFiles(host: Host): TranscriptFile[];
  readEntry(value: unknown): TranscriptEntry | undefined;
  /** By session id. Absent where the vendor does not say. */
  listLive?(host: Host): Map<string, LiveSession>;
}

const CHUNK_BYTES = 65_536;
const MAX_LINE_BYTES = 32_000_000;

/** Empty for a folder that is missing or closed to us: another program owns it. */
export function listNames(folder: string, { recursive = false } = {}): string[] {
  try {
    return existsSync(folder) ? readdirSync(folder, { recursive, encoding: "utf8" }) : [];
  } catch {
    return [];
  }
}

/** Reads lazily, since a transcript can have hundreds of megabytes. Lines that are cut or unknown are passed over. */
export function* readEntries(format: TranscriptFormat, path: string, offset = 0): Generator<TranscriptEntry> {
  const entries: TranscriptEntry[] = [];
  const lines = createLineSplitter(({ text }) => {
    const entry = format.readEntry(parseJson(text));
    if (entry) entries.push(entry);
  }, MAX_LINE_BYTES);
  const file = openSync(path, "r");
  try {
    for (let position = offset, count = 1; count > 0; position += count) {
      const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
      count = readSync(file, chunk, 0, CHUNK_BYTES, position);
      if (count > 0) lines.write(chunk.subarray(0, count));
      else lines.end();
      yield* entries.splice(0);
    }
  } finally {
    closeSync(file);
  }
}
