import ndjson from "ndjson";
import { withoutColours } from "../base/colours.js";

export interface JsonLines {
  write(chunk: Buffer): void;
  /** Resolves once every value has been delivered, a last line without a newline included. */
  end(): Promise<void>;
}

export interface JsonLinesOptions {
  onValue(value: unknown): void;
  /** Banners, bare values and cut lines. */
  onStray?(line: string): void;
  /** A longer line is dropped and reported as stray, so that an endless one cannot fill the memory. */
  maxLineBytes?: number;
}

const NEWLINE = 0x0a;

function looksLikeRecord(line: string): boolean {
  return (line.startsWith("{") && line.endsWith("}")) || (/^\[\s*\{/.test(line) && line.endsWith("]"));
}

/**
 * Reads JSON objects, one a line, from a program's output. ndjson gets only whole lines that look like records:
 * on its own it ends at a line of `null`, loses the row after a BOM and is quadratic in a long line.
 */
export function createJsonLines({ onValue, onStray, maxLineBytes = 64_000_000 }: JsonLinesOptions): JsonLines {
  const rows = ndjson.parse({ strict: false });
  const done = new Promise<void>((resolve) =>
    rows
      .on("data", onValue)
      .on("end", resolve)
      .on("error", () => resolve()),
  );
  let pieces: Buffer[] = [];
  let size = 0;
  let ended = false;

  const endLine = (): void => {
    // trim() also takes a BOM and the CR of a CRLF.
    const line = withoutColours(Buffer.concat(pieces).toString()).trim();
    if (size > maxLineBytes) onStray?.(`A line of more than ${maxLineBytes} bytes was dropped.`);
    else if (looksLikeRecord(line)) rows.write(`${line}\n`);
    else if (line) {
      onStray?.(line);
      // A spinner or a prompt may have left the line unfinished.
      const glued = line.indexOf('{"');
      if (glued > 0 && line.endsWith("}")) rows.write(`${line.slice(glued)}\n`);
    }
    pieces = [];
    size = 0;
  };
  const addPiece = (piece: Buffer): void => {
    size += piece.length;
    if (size <= maxLineBytes) pieces.push(piece);
    else pieces = [];
  };

  return {
    write(chunk) {
      if (ended) return;
      let start = 0;
      for (let end = chunk.indexOf(NEWLINE); end !== -1; end = chunk.indexOf(NEWLINE, start)) {
        addPiece(chunk.subarray(start, end));
        if (size > 0) endLine();
        start = end + 1;
      }
      addPiece(chunk.subarray(start));
    },
    end() {
      if (!ended) {
        endLine();
        rows.end();
      }
      ended = true;
      return done;
    },
  };
}
