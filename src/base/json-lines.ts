import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { readErrno } from "./errors.js";
import { parseJson } from "./json.js";

export interface SplitLine {
  /** Trimmed, which also removes a byte order mark and the CR of a CRLF. Empty if the line was too long. */
  text: string;
  isTooLong: boolean;
  /** False for a last line without a newline, which may have been cut short. */
  isTerminated: boolean;
  /** How many bytes have been read up to the end of this line, its newline included. */
  end: number;
}

export interface LineSplitter {
  write(chunk: Buffer): void;
  /** Delivers a last line that has no newline. Later chunks are ignored. */
  end(): void;
}

export interface JsonLinesFile {
  /** One for each line that is not blank: its value, or undefined if it is not JSON. */
  values: unknown[];
  /** Where to read from next time. A last line that was cut short is not in `values`, and starts here. */
  offset: number;
  isCutShort: boolean;
}

const NEWLINE = 0x0a;

// Not ndjson: it stops at a line of `null`, drops bad lines unseen, is quadratic in a long line and gives no offsets.
export function createLineSplitter(
  onLine: (line: SplitLine) => void,
  maxLineBytes = Number.POSITIVE_INFINITY,
): LineSplitter {
  let pieces: Buffer[] = [];
  let size = 0;
  let end = 0;
  let ended = false;

  const addPiece = (piece: Buffer): void => {
    size += piece.length;
    if (size <= maxLineBytes) pieces.push(piece);
    else pieces = [];
  };
  const endLine = (isTerminated: boolean): void => {
    const text = size === 0 ? "" : Buffer.concat(pieces).toString().trim();
    const isTooLong = size > maxLineBytes;
    end += isTerminated ? size + 1 : size;
    pieces = [];
    size = 0;
    onLine({ text, isTooLong, isTerminated, end });
  };

  return {
    write(chunk) {
      if (ended) return;
      let start = 0;
      for (let newline = chunk.indexOf(NEWLINE); newline !== -1; newline = chunk.indexOf(NEWLINE, start)) {
        addPiece(chunk.subarray(start, newline));
        endLine(true);
        start = newline + 1;
      }
      addPiece(chunk.subarray(start));
    },
    end() {
      ended = true;
      if (size > 0) endLine(false);
    },
  };
}

/** Every line, blank ones included. */
export function splitLines(bytes: Buffer): SplitLine[] {
  const lines: SplitLine[] = [];
  const splitter = createLineSplitter((line) => lines.push(line));
  splitter.write(bytes);
  splitter.end();
  return lines;
}

export function formatJsonLine(value: unknown): string {
  return `${JSON.stringify(value)}\n`;
}

function readBytes(path: string, offset: number): Buffer {
  let file: number;
  try {
    file = openSync(path, "r");
  } catch (error) {
    if (readErrno(error) === "ENOENT") return Buffer.alloc(0);
    throw error;
  }
  try {
    const bytes = Buffer.allocUnsafe(Math.max(0, fstatSync(file).size - offset));
    return bytes.subarray(0, readSync(file, bytes, 0, bytes.length, offset));
  } finally {
    closeSync(file);
  }
}

/** Reads a file from `offset` on. Safe while another process appends. A missing file is an empty one. */
export function readJsonLines(path: string, offset = 0): JsonLinesFile {
  const file: JsonLinesFile = { values: [], offset, isCutShort: false };
  for (const { text, isTerminated, end } of splitLines(readBytes(path, offset))) {
    const value = text ? parseJson(text) : undefined;
    if (value === undefined && !isTerminated) return { ...file, isCutShort: text !== "" };
    if (text) file.values.push(value);
    file.offset = offset + end;
  }
  return file;
}
