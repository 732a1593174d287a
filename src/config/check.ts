import * as z from "zod";
import { UsageError, type UsageErrorCode } from "../base/errors.js";
import { suggestion } from "../base/nearest.js";
import { clip } from "../base/text.js";

export type FieldPath = (string | number)[];

/** A value from a user, and the way back to where they wrote each part of it. */
export interface Document {
  value: unknown;
  code: UsageErrorCode;
  /** Such as "config.json:12". */
  locate(path: FieldPath): string;
}

/** For a value that came from flags or a program rather than from a file. */
export function wrapValue(value: unknown, name: string, code: UsageErrorCode): Document {
  return { value, code, locate: () => name };
}

export function refusal(document: Document, path: FieldPath, problem: string, hint: string): UsageError {
  const field = path
    .map((key) => (typeof key === "number" ? `[${key}]` : `.${clip(key, 60)}`))
    .join("")
    .replace(/^\./, "");
  return new UsageError(document.code, `${document.locate(path)}: ${field ? `${field} ` : "it "}${problem}.`, hint);
}

const TYPE_NAMES: Record<string, string> = {
  string: "text in double quotes",
  number: "a number, without quotes",
  int: "a whole number",
  boolean: "true or false, without quotes",
  array: "a list in [ ]",
  object: "an object in { }",
  record: "an object in { }",
};

function sentence(text: string): string {
  return `${text.charAt(0).toUpperCase()}${text.slice(1)}.`;
}

/** The fix for a fault, worked out while zod still knows the schema that found it. */
function chooseHint(issue: z.core.$ZodRawIssue): string | undefined {
  switch (issue.code) {
    case "unrecognized_keys":
      return issue.inst instanceof z.ZodObject
        ? suggestion(issue.keys[0] ?? "", Object.keys(issue.inst.shape))
        : "Remove it.";
    case "invalid_type":
      return `${issue.input === undefined ? "Add it, as" : "Give"} ${TYPE_NAMES[issue.expected] ?? issue.expected}.`;
    case "invalid_value":
      return `Use one of: ${issue.values.map((value) => JSON.stringify(value)).join(", ")}.`;
    case "too_small":
    case "too_big": {
      const unit = { array: " items", string: " characters" }[String(issue.origin)] ?? "";
      if (issue.code === "too_big") return `Give at most ${issue.maximum}${unit}.`;
      return `Give ${issue.inclusive ? "at least" : "more than"} ${issue.minimum}${unit}.`;
    }
    default:
      return undefined;
  }
}

function buildRefusal(issue: z.core.$ZodIssue, document: Document, base: FieldPath): UsageError {
  const path = [...base, ...issue.path.map((key) => (typeof key === "number" ? key : String(key)))];
  const inner =
    issue.code === "invalid_union" ? issue.errors[0]?.[0] : issue.code === "invalid_key" ? issue.issues[0] : undefined;
  if (inner) return buildRefusal(inner, document, path);
  const hint = /[.?]$/.test(issue.message) ? issue.message : sentence(issue.message);
  if (issue.code === "unrecognized_keys")
    return refusal(document, [...path, issue.keys[0] ?? ""], "is not a known field", hint);
  const isMissing = issue.input === undefined && ["invalid_type", "invalid_value"].includes(issue.code);
  return refusal(document, path, isMissing ? "is missing" : "is not valid", hint);
}

/** Parses `value`, which stands at `path` in the document, or throws an error that names the line, the field and the fix. */
export function checked<Schema extends z.ZodType>(
  schema: Schema,
  document: Document,
  value: unknown = document.value,
  path: FieldPath = [],
): z.output<Schema> {
  const result = schema.safeParse(value, { error: chooseHint, reportInput: true, jitless: true });
  if (result.success) return result.data;
  const { issues } = result.error;
  // A misspelt name also shows up as a missing field, and the misspelling is the better clue.
  const issue = issues.find(({ code }) => code === "unrecognized_keys") ?? issues[0];
  throw issue ? buildRefusal(issue, document, path) : result.error;
}
