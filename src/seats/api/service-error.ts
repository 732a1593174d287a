import * as z from "zod";
import { parseJson } from "../../base/json.js";
import { lenient } from "../parsing/content.js";

const words = lenient(z.string());
const errorSchema = z.object({
  error: z.unknown().optional(),
  message: words,
  detail: words,
  type: words,
  code: words,
  /** OpenRouter's own message is only "Provider returned error". */
  metadata: lenient(
    z.object({ raw: z.unknown().optional(), provider_name: words, reasons: lenient(z.array(z.string())) }),
  ),
});

/** Errors quote one another, but not without end. */
const MAX_DEPTH = 6;

/** The words of a service's error, from any of the forms that services give it. */
export function describeError(error: unknown, depth = 0): string {
  const parsed = typeof error === "string" ? (parseJson(error) ?? error) : error;
  // Google sends a list of one.
  const body = errorSchema.safeParse(Array.isArray(parsed) ? parsed[0] : parsed).data;
  const verbatim = typeof error === "string" ? error : (JSON.stringify(error) ?? "");
  if (!body || depth > MAX_DEPTH) return verbatim;
  if (body.error && (typeof body.error === "object" || !body.message)) return describeError(body.error, depth + 1);
  const message = body.message || body.detail;
  if (!message) return verbatim;
  const { raw, provider_name, reasons } = body.metadata ?? {};
  const upstream = raw ? describeError(raw, depth + 1) : reasons?.join(", ");
  return [body.code ? `${message} (${body.code})` : message, upstream && provider_name, upstream]
    .filter(Boolean)
    .join(": ");
}

const reportsError = z.union([
  z.object({ type: z.literal("error") }),
  z.object({ object: z.literal("error") }),
  z.object({ error: z.unknown().refine(Boolean) }),
]);

/** An error event in any server's form, as `{ error: { type, message } }`. `name` is its name in the stream. */
export function normaliseError(event: unknown, name?: string): unknown {
  if (name !== "error" && !reportsError.safeParse(event).success) return event;
  const type = errorSchema.safeParse(errorSchema.safeParse(event).data?.error).data?.type ?? "error";
  return { error: { type, message: describeError(event) } };
}
