import { fieldsSchema } from "../seats/presets.js";
import { checked, type Document, refusal } from "./check.js";
import { parseDocument } from "./document.js";
import { type Request, requestSchema } from "./request-schema.js";
import type { TextSource } from "./text-file.js";

const MAX_REQUEST_BYTES = 8_000_000;

export function requestSource(name: string): TextSource {
  return { name, role: "request", code: "bad_request", maxBytes: MAX_REQUEST_BYTES };
}

export function parseRequestFile(bytes: Buffer, name: string): Document {
  return parseDocument(bytes, requestSource(name));
}

function combineField(name: string, own: unknown, added: unknown): unknown {
  if (name === "context" && typeof own === "string") return own.trim() ? `${added}\n\n${own}` : added;
  const list = name === "constraints" && typeof own === "string" ? [own] : own;
  return Array.isArray(list) && Array.isArray(added) ? [...list, ...added] : added;
}

/** `additions` come from flags: its lists and context add to the document's, and its other fields replace them. */
export function checkRequest(document: Document, additions: Partial<Request> = {}): Request {
  const fields = checked(fieldsSchema, document);
  const baselineKey = Object.keys(fields).find((key) => /baseline/i.test(key));
  if (baselineKey !== undefined) {
    throw refusal(
      document,
      [baselineKey],
      "is refused: seats read the whole request, and one that has seen your own view no longer answers independently",
      "Remove it. To put your view on record unseen, pass --baseline FILE or --baseline-text TEXT.",
    );
  }
  for (const [key, value] of Object.entries(additions)) {
    if (value !== undefined) fields[key] = combineField(key, fields[key], value);
  }
  const request = checked(requestSchema, document, fields);
  const choices = (request.choices ?? []).map((choice) => choice.trim().toLowerCase());
  const repeat = choices.findIndex((choice, index) => choices.indexOf(choice) !== index);
  if (repeat !== -1)
    throw refusal(document, ["choices", repeat], "repeats an earlier choice", "Make each choice different.");
  return request;
}
