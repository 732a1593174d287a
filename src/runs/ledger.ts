import { appendFileSync, existsSync, statSync, truncateSync } from "node:fs";
import type * as z from "zod";
import { isDiskFull, readErrorMessage, UsageError } from "../base/errors.js";
import { formatJsonLine, readJsonLines } from "../base/json-lines.js";
import { PRIVATE_FILE } from "../base/state-folder.js";

// A ledger is a file of JSON lines that is only ever added to, by any number of processes.

export interface Ledger<Entry> {
  entries: Entry[];
  /** Lines that are damaged, or from a newer format. They stay in the file. */
  unreadable: number;
}

function storageFault(action: string, path: string, error: unknown): UsageError {
  return new UsageError(
    "storage",
    `Cannot ${action} ${path}: ${readErrorMessage(error)}`,
    "Free some space, or check that file's permissions.",
    { cause: error },
  );
}

/** Returns once the entries are on the disk. They start a new line, in case a crash cut the last one short. */
export function appendToLedger(path: string, entries: readonly unknown[]): void {
  if (entries.length === 0) return;
  const lines = `\n${entries.map(formatJsonLine).join("")}`;
  let sizeBefore = 0;
  try {
    sizeBefore = statSync(path, { throwIfNoEntry: false })?.size ?? 0;
    appendFileSync(path, lines, { mode: PRIVATE_FILE, flush: true });
  } catch (error) {
    // A full disk takes a part of the entries, and the line that it cuts would be reported as damaged for ever.
    if (isDiskFull(error) && existsSync(path)) truncateSync(path, sizeBefore);
    throw storageFault("write", path, error);
  }
}

export function readLedger<Entry>(path: string, schema: z.ZodType<Entry>): Ledger<Entry> {
  try {
    const { values, isCutShort } = readJsonLines(path);
    const entries = values.flatMap((value) => schema.safeParse(value).data ?? []);
    return { entries, unreadable: values.length - entries.length + (isCutShort ? 1 : 0) };
  } catch (error) {
    throw storageFault("read", path, error);
  }
}
