import { decode } from "../../base/decode.js";
import { computeHash } from "../../base/hash.js";
import { grouped } from "../../base/text.js";
import { readContent, type TextContent } from "../text-file.js";
import { readWhole, type Source, Unsendable } from "./source.js";

/** A file's text in place of the file, and what the user is told about that. */
export interface Converted {
  text: string;
  notes: string[];
}

const MAX_DOCUMENT_BYTES = 50_000_000;
const PDF_SIGNATURE = "%PDF-";

export function isPdf({ start }: Source): boolean {
  return start.toString("latin1", 0, PDF_SIGNATURE.length) === PDF_SIGNATURE;
}

export function isNotebook(name: string): boolean {
  return name.toLowerCase().endsWith(".ipynb");
}

/** Reads a PDF or else a notebook. Most of either is not text, so they may be far larger than a text file. */
export async function readDocument(source: Source): Promise<TextContent> {
  const data = await readWhole(source, MAX_DOCUMENT_BYTES);
  if (!data) {
    const kind = isPdf(source) ? "PDF" : "notebook";
    throw new Unsendable(`is a ${kind} of more than ${grouped(MAX_DOCUMENT_BYTES)} bytes, which is the limit`);
  }
  const converted = isPdf(source)
    ? await (await import("./pdf.js")).convertPdf(data)
    : (await import("./notebook.js")).convertNotebook(decode(data));
  if (converted) return { kind: "text", ...converted, sha256: computeHash(data), bytes: data.length, undecodable: 0 };
  const content = readContent(data);
  if (content.kind !== "text") throw new Unsendable("is binary, not a notebook");
  return { ...content, notes: ["is not a valid notebook, so it was sent as it is"] };
}
