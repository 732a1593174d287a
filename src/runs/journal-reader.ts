import { basename } from "node:path";
import * as z from "zod";
import { UsageError } from "../base/errors.js";
import { readJsonLines } from "../base/json-lines.js";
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

/** A later release may add kinds of entry without raising the version; they are passed over. */
function isUnknownEntry(value: unknown): boolean {
  const type = anyEntrySchema.safeParse(value).data?.type;
  return type !== undefined && !journalEntrySchema.options.some(({ shape }) => shape.type.value === type);
}

function parseEntry(value: unknown, folder: string): JournalEntry | "unknown" | undefined {
  // A parse that fails is slow, and a streamed answer has thousands of entries.
  const has = (field: string): boolean => value instanceof Object && field in value;
  const version = (has("version") && versionSchema.safeParse(value).data?.version) || JOURNAL_VERSION;
  if (version > JOURNAL_VERSION) {
    throw new UsageError(
      "unsupported",
      `Run ${basename(folder)} has journal format ${version}, and this SuperBrain reads up to ${JOURNAL_VERSION}.`,
      "Upgrade SuperBrain to open it.",
    );
  }
  const upgraded = has("call") ? value : upgradeEntry(value);
  return journalEntrySchema.safeParse(upgraded).data ?? (isUnknownEntry(value) ? "unknown" : undefined);
}

/** Every whole entry from `offset` on, wherever the file was cut. Safe while another process appends. */
export function readJournal(folder: string, offset = 0): JournalSlice {
  const file = readJsonLines(journalPath(folder), offset);
  const slice: JournalSlice = { entries: [], offset: file.offset, damagedLines: 0 };
  for (const value of file.values) {
    const entry = parseEntry(value, folder);
    if (!entry) slice.damagedLines++;
    else if (entry !== "unknown") slice.entries.push(entry);
  }
  return slice;
}
