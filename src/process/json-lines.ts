import { withoutColours } from "../base/colours.js";
import { parseJson } from "../base/json.js";
import { createLineSplitter, type LineSplitter } from "../base/json-lines.js";

export type JsonLines = LineSplitter;

export interface JsonLinesOptions {
  onValue(value: unknown): void;
  /** Banners, bare values and cut lines. */
  onStray?(line: string): void;
  /** A longer line is dropped and reported as stray, so that an endless one cannot fill the memory. */
  maxLineBytes?: number;
}

function looksLikeRecord(line: string): boolean {
  return (line.startsWith("{") && line.endsWith("}")) || (/^\[\s*\{/.test(line) && line.endsWith("]"));
}

/** Picks the JSON records out of a program's output, which may mix them with colours, banners and prompts. */
export function createJsonLines({ onValue, onStray, maxLineBytes = 64_000_000 }: JsonLinesOptions): JsonLines {
  const deliver = (text: string): void => {
    const value = parseJson(text);
    if (value !== undefined) onValue(value);
  };
  return createLineSplitter(({ text, isTooLong }) => {
    const line = withoutColours(text).trim();
    if (isTooLong) onStray?.(`A line of more than ${maxLineBytes} bytes was dropped.`);
    else if (looksLikeRecord(line)) deliver(line);
    else if (line) {
      onStray?.(line);
      // A spinner or a prompt may have left the line unfinished.
      const recordStart = line.indexOf('{"');
      if (recordStart > 0 && line.endsWith("}")) deliver(line.slice(recordStart));
    }
  }, maxLineBytes);
}
