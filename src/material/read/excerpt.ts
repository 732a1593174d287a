import { createHash } from "node:crypto";
import { StreamDecoder } from "../../base/decode.js";
import { counted, grouped } from "../../base/text.js";
import type { Masker } from "../../privacy/secrets.js";
import { type Content, countReplacements, type TextContent } from "../text-file.js";
import { COLOURS_REMOVED, removeColours } from "./colours.js";
import type { LineRange } from "./line-range.js";
import { LineWindow, type Window } from "./line-window.js";
import { type Source, Unsendable } from "./source.js";

export interface ExcerptOptions {
  range: LineRange;
  maxChars: number;
  encoding: string | undefined;
  mask(text: string): ReturnType<Masker>;
}

/** Every byte is read, to number the lines and to hash the file. */
const MAX_SOURCE_BYTES = 2_000_000_000;

function cutLines(text: string, { startLine, from, to }: Window): string {
  const lines = text.split("\n");
  const end = to - startLine + 1;
  return lines.slice(from - startLine, end).join("\n") + (end < lines.length ? "\n" : "");
}

/** Masks before it cuts, so that a cut cannot leave part of a secret that the masker would not know. */
function makeExcerpt(window: Window, whole: Omit<TextContent, "text">, { mask }: ExcerptOptions): TextContent {
  const { from, to, totalLines } = window;
  const plain = removeColours(window.text);
  const { text: maskedText, found } = mask(plain);
  const [written, unmasked, text] = [
    cutLines(window.text, window),
    cutLines(plain, window),
    cutLines(maskedText, window),
  ];
  const masked = found.flatMap(({ kind, count }) => {
    const marksAdded = text.split(`[masked:${kind}]`).length - unmasked.split(`[masked:${kind}]`).length;
    return marksAdded > 0 ? { kind, count: Math.min(count, marksAdded) } : [];
  });
  const isWhole = from === 1 && to === totalLines;
  const notes = [
    ...(whole.notes ?? []),
    ...(isWhole ? [] : [`was cut to lines ${from}-${to} of its ${counted(totalLines, "line")}`]),
    ...(written === unmasked ? [] : [COLOURS_REMOVED]),
  ];
  const undecodable = whole.undecodable && countReplacements(text);
  return { ...whole, text, masked, notes, undecodable, ...(isWhole ? {} : { firstLine: from }) };
}

/** Some lines of a text that has been read whole. */
export function cutExcerpt(content: TextContent, options: ExcerptOptions): TextContent {
  const window = new LineWindow(options.range, options.maxChars);
  window.add(content.text);
  return makeExcerpt(window.finish(), content, options);
}

/** Some lines of a source of any length, in bounded memory. The hash and size are those of all of it. */
export async function readExcerpt({ start, chunks, size = 0 }: Source, options: ExcerptOptions): Promise<Content> {
  const tooLarge = new Unsendable(
    `has more than ${grouped(MAX_SOURCE_BYTES)} bytes to look through; pipe tail's output to -f - instead`,
  );
  if (size > MAX_SOURCE_BYTES) throw tooLarge;
  const decoder = new StreamDecoder(start, options.encoding);
  const window = new LineWindow(options.range, options.maxChars);
  const hash = createHash("sha256");
  let bytes = 0;
  for await (const chunk of chunks) {
    bytes += chunk.length;
    if (bytes > MAX_SOURCE_BYTES) throw tooLarge;
    hash.update(chunk);
    window.add(decoder.decode(chunk));
  }
  window.add(decoder.decode());
  const whole = {
    kind: "text",
    sha256: hash.digest("hex"),
    bytes,
    undecodable: Number(!decoder.isWellEncoded),
  } as const;
  const excerpt = makeExcerpt(window.finish(), whole, options);
  // Only the wanted lines count: a log that was truncated while in use starts with zero bytes.
  return excerpt.text.includes("\0") ? { kind: "binary", bytes } : excerpt;
}
