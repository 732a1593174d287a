import { fieldsSchema } from "../seats/presets.js";
import { checked, type Document, refusal } from "./check.js";
import { parseDocument } from "./document.js";
import { type Request, requestSchema } from "./request-schema.js";
import type { Source } from "./text-file.js";

const MAX_REQUEST_BYTES = 8_000_000;

export function requestSource(name: string): Source {
  return { name, role: "request", code: "bad_request", maxBytes: MAX_REQUEST_BYTES };
}

export function parseRequestFile(bytes: Buffer, name: string): Document {
  return parseDocument(bytes, requestSource(name));
}

/** `additions` come from flags: its files and choices add to the document's, and its other fields replace them. */
export function checkRequest(document: Document, additions: Partial<Request> = {}): Request {
  const fields = checked(fieldsSchema, document);
  const baselineKey = Object.keys(fields).find((key) => /baseline/i.test(key));
  if (baselineKey !== undefined) {
    throw refusal(
      document,
      [baselineKey],
      "is refused: seats read the whole request, and one that has seen your own view no longer answers independently",
      "Remove it. To put your view on record unseen, write it to a file and pass --baseline FILE.",
    );
  }
  for (const [key, value] of Object.entries(additions)) {
    const own = fields[key];
    if (value !== undefined) fields[key] = Array.isArray(own) && Array.isArray(value) ? [...own, ...value] : value;
  }
  const request = checked(requestSchema, document, fields);
  const choices = (request.choices ?? []).map((choice) => choice.trim().toLowerCase());
  const repeat = choices.findIndex((choice, index) => choices.indexOf(choice) !== index);
  if (repeat !== -1)
    throw refusal(document, ["choices", repeat], "repeats an earlier choice", "Make each choice different.");
  return request;
}
