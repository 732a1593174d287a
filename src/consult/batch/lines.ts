import * as z from "zod";
import { splitLines } from "../../base/json-lines.js";
import { suggestion } from "../../base/nearest.js";
import { checked, type Document, refusal } from "../../config/check.js";
import { parseDocument } from "../../config/document.js";
import { checkRequest } from "../../config/request.js";
import { type Request, requestSchema } from "../../config/request-schema.js";
import type { TextSource } from "../../config/text-file.js";
import { namesStdin } from "../../material/read/line-range.js";
import { fieldsSchema } from "../../seats/presets.js";

export interface LineText {
  /** From 1, as an editor counts. */
  line: number;
  text: string;
}

export interface BatchLine {
  request: Request;
  expected: string | undefined;
}

const expectedSchema = z.union([z.string(), z.number(), z.boolean()]).nullable();
const FIELDS = [...Object.keys(requestSchema.shape), "expected"];

export function batchSource(name: string): TextSource {
  return { name, role: "batch file", code: "bad_request", maxBytes: 64_000_000 };
}

/** Blank lines and comments are passed over. */
export function listRequestLines(text: string): LineText[] {
  return splitLines(Buffer.from(text.replace(/\r\n?/g, "\n")))
    .map(({ text }, index) => ({ line: index + 1, text }))
    .filter(({ text }) => text !== "" && !/^(\/\/|#)/.test(text));
}

/** The request's own check would not think of `expected` for a slip such as "expect". */
function refuseUnknownField(document: Document, fields: string[]): void {
  const unknown = fields.find((field) => !FIELDS.includes(field) && !/baseline/i.test(field));
  if (unknown !== undefined) throw refusal(document, [unknown], "is not a known field", suggestion(unknown, FIELDS));
}

/** `additions` come from flags, and apply to every line. */
export function parseLine({ line, text }: LineText, name: string, additions: Partial<Request>): BatchLine {
  const document = parseDocument(Buffer.from(text.replace(/,$/, "")), { ...batchSource(name), role: "line" }, line);
  const { expected: given, ...fields } = checked(fieldsSchema, document);
  refuseUnknownField(document, Object.keys(fields));
  const expected = checked(expectedSchema, document, given ?? null, ["expected"]) ?? undefined;
  if (typeof expected === "number" && Math.abs(expected) > Number.MAX_SAFE_INTEGER)
    throw refusal(document, ["expected"], "is too large a number to read exactly", "Put it in double quotes.");
  const request = checkRequest({ ...document, value: fields }, additions);
  if (request.files?.some(namesStdin))
    throw refusal(document, ["files"], "cannot name stdin in a batch", "Save the material to a file, and name that.");
  // An answer can be scored only if the seats were asked for one.
  if (expected !== undefined && !request.choices) request.short_answer ??= true;
  return { request, expected: expected?.toString() };
}
