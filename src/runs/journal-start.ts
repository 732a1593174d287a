import { closeSync, openSync, readSync } from "node:fs";
import { readErrno } from "../base/errors.js";
import { parseJson } from "../base/json.js";
import { createLineSplitter, type SplitLine } from "../base/json-lines.js";
import { journalPath } from "./paths.js";

const CHUNK_BYTES = 32_768;

/** The journal's first line, read without the rest. Undefined if a kill or a full disk kept it from being written whole. */
export function readFirstLine(folder: string): string | undefined {
  const lines: SplitLine[] = [];
  const splitter = createLineSplitter((line) => lines.push(line));
  let file: number;
  try {
    file = openSync(journalPath(folder), "r");
  } catch (error) {
    if (readErrno(error) === "ENOENT") return undefined;
    throw error;
  }
  try {
    for (let size = 1; size > 0 && lines.length === 0; ) {
      const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
      size = readSync(file, chunk);
      const newline = chunk.subarray(0, size).indexOf("\n");
      splitter.write(chunk.subarray(0, newline === -1 ? size : newline + 1));
    }
  } finally {
    closeSync(file);
  }
  splitter.end();
  const [first] = lines;
  return first && (first.isTerminated || parseJson(first.text) !== undefined) ? first.text : undefined;
}

/**
 * The run's kind, and whether a routine started it, if the journal's first bytes show them. A header holds all the
 * material, so a search through thousands of runs cannot afford to parse each.
 */
export function peekHeader(folder: string): { kind: string; isRoutine: boolean } | undefined {
  let file: number | undefined;
  try {
    file = openSync(journalPath(folder), "r");
    const start = Buffer.alloc(256);
    readSync(file, start);
    const [, kind, routine] = /"run":\{"id":"[^"]*","kind":"(\w+)"(,"routine":)?/.exec(start.toString()) ?? [];
    return kind === undefined ? undefined : { kind, isRoutine: routine !== undefined };
  } catch {
    return undefined;
  } finally {
    if (file !== undefined) closeSync(file);
  }
}

/** A journal that cannot be opened counts as there, so that its fault is reported. */
export function hasJournal(folder: string): boolean {
  try {
    return readFirstLine(folder) !== undefined;
  } catch {
    return true;
  }
}
