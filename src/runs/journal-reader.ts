import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { basename } from "node:path";
import * as z from "zod";
import { errnoOf, UsageError } from "../base/errors.js";
import { JOURNAL_VERSION } from "../base/version.js";
import { type JournalEntry, journalEntrySchema } from "./journal.js";
import { journalPath } from "./paths.js";
import { upgradeEntry } from "./upgrade-entry.js";

export interface JournalSlice {
  entries: JournalEntry[];
  /** Where to read from next time. */
  offset: number;
  /** Whole lines that are no entry. A line cut short by a crash is not counted. */
  damagedLines: number;
}

const anyEntrySchema = z.object({ seq: z.number(), type: z.string() });
const versionSchema = z.object({ type: z.literal("run_started"), version: z.number() });

function bytesFrom(path: string, offset: number): Buffer {
  let file: number;
  try {
    file = openSync(path, "r");
  } catch (error) {
    if (errnoOf(error) === "ENOENT") return Buffer.alloc(0);
    throw error;
  }
  try {
    const bytes = Buffer.allocUnsafe(Math.max(0, fstatSync(file).size - offset));
    return bytes.subarray(0, readSync(file, bytes, 0, bytes.length, offset));
  } finally {
    closeSync(file);
  }
}

/** A later release may add kinds of entry without raising the version; they are passed over. */
function isUnknownEntry(value: unknown): boolean {
  const type = anyEntrySchema.safeParse(value).data?.type;
  return type !== undefined && !journalEntrySchema.options.some(({ shape }) => shape.type.value === type);
}

function parseLine(line: Buffer, folder: string): JournalEntry | "unknown" | undefined {
  let value: unknown;
  try {
    value = JSON.parse(line.toString());
  } catch {
    return undefined;
  }
  const version = versionSchema.safeParse(value).data?.version ?? JOURNAL_VERSION;
  if (version > JOURNAL_VERSION) {
    throw new UsageError(
      "unsupported",
      `Run ${basename(folder)} has journal format ${version}, and this SuperBrain reads up to ${JOURNAL_VERSION}.`,
      "Upgrade SuperBrain to open it.",
    );
  }
  return journalEntrySchema.safeParse(upgradeEntry(value)).data ?? (isUnknownEntry(value) ? "unknown" : undefined);
}

/** Every whole entry from `offset` on, wherever the file was cut. Safe while another process appends. */
export function readJournal(folder: string, offset = 0): JournalSlice {
  const bytes = bytesFrom(journalPath(folder), offset);
  const slice: JournalSlice = { entries: [], offset, damagedLines: 0 };
  for (let start = 0; start < bytes.length; ) {
    const newline = bytes.indexOf(0x0a, start);
    const end = newline === -1 ? bytes.length : newline;
    const entry = end > start ? parseLine(bytes.subarray(start, end), folder) : undefined;
    if (!entry && newline === -1) break;
    if (!entry && end > start) slice.damagedLines++;
    if (entry && entry !== "unknown") slice.entries.push(entry);
    start = Math.min(end + 1, bytes.length);
    slice.offset = offset + start;
  }
  return slice;
}
