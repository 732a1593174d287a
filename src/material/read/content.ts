import { stat } from "node:fs/promises";
import { grouped } from "../../base/text.js";
import type { Masker } from "../../privacy/secrets.js";
import { type Content, readContent, SAMPLE_BYTES, whyUnreadable } from "../text-file.js";
import { COLOURS_REMOVED, removeColours } from "./colours.js";
import { isNotebook, isPdf, readDocument } from "./document.js";
import { cutExcerpt, readExcerpt } from "./excerpt.js";
import { findImageFormat, type ImageContent, readImage } from "./image.js";
import type { LineRange } from "./line-range.js";
import { type Chunks, readChunks, readWhole, type Source, Unsendable, withSource } from "./source.js";

export interface ReadOptions {
  /** Undefined for standard input and pipes. */
  path?: string | undefined;
  range?: LineRange | undefined;
  /** A PDF is long and slow to read, so one that a folder happens to hold is left out. */
  skipsPdf?: boolean | undefined;
  /** Why an image is not to be sent, if so. It completes a sentence that begins with the name. */
  imageObjection?: string | undefined;
  maxBytes: number;
  encoding: string | undefined;
  mask: Masker;
}

/** A pipe's size is not known until it has been read, so the limit is generous enough to report a usual one. */
const MIN_PIPE_LIMIT_BYTES = 8_000_000;

async function readText(source: Source, { maxBytes, encoding }: ReadOptions): Promise<Content> {
  const limit = source.size === undefined ? Math.max(maxBytes, MIN_PIPE_LIMIT_BYTES) : maxBytes;
  const data = await readWhole(source, limit);
  if (data) return readContent(data, encoding);
  if (source.size === undefined) {
    throw new Unsendable(`has more than ${grouped(limit)} bytes; add :-200 to its name to send the last 200 lines`);
  }
  const kind = readContent(source.start.subarray(0, SAMPLE_BYTES), encoding).kind === "binary" ? "binary" : "too_large";
  return { kind, bytes: Math.max(source.size, limit) };
}

async function readSource(source: Source, options: ReadOptions): Promise<Content | ImageContent> {
  const { path, range, maxBytes, encoding, mask } = options;
  if (source.size === undefined && source.start.length === 0) throw new Unsendable("is empty");
  if (options.skipsPdf && isPdf(source)) throw new Unsendable("is a PDF, which is read only when named");
  const imageFormat = findImageFormat(source);
  if (imageFormat && options.imageObjection) throw new Unsendable(options.imageObjection);
  if (imageFormat && range) throw new Unsendable("is an image, so it cannot take a range of lines");
  if (imageFormat) return readImage(source, imageFormat);
  const isDocument = isPdf(source) || isNotebook(path ?? "");
  const excerpt = range && {
    range,
    maxChars: maxBytes,
    encoding,
    mask: (text: string) => mask(text, isDocument ? {} : { path }),
  };
  if (excerpt && !isDocument) return readExcerpt(source, excerpt);
  const content = isDocument ? await readDocument(source) : await readText(source, options);
  if (content.kind !== "text") return content;
  if (excerpt) return cutExcerpt(content, excerpt);
  const text = removeColours(content.text);
  return text === content.text ? content : { ...content, text, notes: [...(content.notes ?? []), COLOURS_REMOVED] };
}

function describeFailure(error: unknown): Content {
  return { kind: "unreadable", why: error instanceof Unsendable ? error.message : whyUnreadable(error) };
}

/** What seats are to read of standard input or a pipe. Never rejects. */
export function readStreamContent(chunks: Chunks, options: ReadOptions): Promise<Content | ImageContent> {
  return withSource(chunks, undefined, (source) => readSource(source, options)).catch(describeFailure);
}

/** What seats are to read of a regular file. Never rejects. */
export async function readFileContent(realPath: string, options: ReadOptions): Promise<Content | ImageContent> {
  try {
    const stats = await stat(realPath);
    if (!stats.isFile()) throw new Unsendable("is not a regular file");
    return await withSource(readChunks(realPath), stats.size, (source) => readSource(source, options));
  } catch (error) {
    return describeFailure(error);
  }
}
