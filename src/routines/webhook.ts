import { createHmac, timingSafeEqual } from "node:crypto";
import { decode } from "../base/decode.js";
import { UsageError } from "../base/errors.js";
import { computeHash } from "../base/hash.js";
import type { Host } from "../base/host.js";
import { parseJson } from "../base/json.js";
import { isTooDeep, MAX_DEPTH } from "../base/nesting.js";
import { clip, grouped, oneLine } from "../base/text.js";
import { createMasker } from "../privacy/secrets.js";
import { findFailedFilter, selectValues } from "./filters.js";
import { addDelivery, hasDelivery } from "./inbox.js";
import { findRoutineFolder, readRoutine, readState } from "./store.js";

const MAX_BODY_BYTES = 262_144;
/** With its prompt, an event must fit into one argument of the CLIs that take their prompt that way. */
const MAX_SENT_CHARS = 32_000;

export interface Webhook {
  body: AsyncIterable<Buffer>;
  /** The value of X-Hub-Signature-256. */
  signature?: string | undefined;
  deliveryId?: string | undefined;
}

export interface Receipt {
  status: "accepted" | "duplicate" | "filtered" | "disabled";
  message: string;
}

async function readBody(stream: AsyncIterable<Buffer>): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream) {
    size += chunk.length;
    if (size > MAX_BODY_BYTES)
      throw new UsageError("bad_request", "The body is larger than 256 KiB.", "Have the receiver pass on less.");
    chunks.push(chunk);
  }
  if (size === 0) throw new UsageError("bad_request", "The body is empty.", "Pipe the request's body to stdin.");
  return Buffer.concat(chunks);
}

/** Returns the secret, if the routine has one. */
function checkSignature(
  body: Buffer,
  signature: string | undefined,
  variable: string | undefined,
  host: Host,
): string[] {
  if (variable === undefined) {
    if (signature === undefined) return [];
    const hint = "Add the routine with --secret-env, or leave out --signature.";
    throw new UsageError("bad_usage", "This routine has no secret to check a signature with.", hint);
  }
  const secret = host.env[variable];
  if (!secret) throw new UsageError("refused", `${variable} is not set.`, "Set it to the webhook's secret.");
  if (!signature)
    throw new UsageError("refused", "The signature is missing.", "Pass X-Hub-Signature-256 with --signature.");
  const [, hex] = /^(?:sha256=)?([\da-f]{64})$/i.exec(signature.trim()) ?? [];
  const expected = createHmac("sha256", secret).update(body).digest();
  if (hex && timingSafeEqual(Buffer.from(hex, "hex"), expected)) return [secret];
  throw new UsageError(
    "refused",
    "The signature does not match.",
    `Check ${variable}, and pass the body byte for byte.`,
  );
}

function parsePayload(text: string): unknown {
  const payload = parseJson(text) ?? { body: text };
  if (!isTooDeep(payload)) return payload;
  throw new UsageError("bad_request", `The body is nested more than ${MAX_DEPTH} deep.`, "Send a flatter one.");
}

function isFromSender(payload: unknown, senders: readonly string[]): boolean {
  const [login] = selectValues(payload, "sender.login");
  return typeof login === "string" && senders.some((sender) => sender.toLowerCase() === login.toLowerCase());
}

function shorten(text: string): string {
  if (text.length <= MAX_SENT_CHARS) return text;
  return `${clip(text, MAX_SENT_CHARS)}\n[The event has ${grouped(text.length)} characters, and the rest is left out.]`;
}

/** Checks a delivery, and leaves it masked for the routine's next sweep. */
export async function acceptWebhook(name: string, webhook: Webhook, host: Host): Promise<Receipt> {
  const folder = findRoutineFolder(name, host);
  const { trigger, filters, enabled } = readRoutine(folder);
  if (trigger.type !== "webhook") {
    const hint = `Add one with --on-webhook. To run this one at once: superbrain routine run ${name} --now`;
    throw new UsageError("bad_usage", `"${name}" is not a routine for webhooks.`, hint);
  }
  const body = await readBody(webhook.body);
  const secrets = checkSignature(body, webhook.signature, trigger.secret_env, host);
  if (!enabled) return { status: "disabled", message: "Dropped: the routine is disabled." };

  const text = decode(body);
  const payload = parsePayload(text);
  if (trigger.senders && !isFromSender(payload, trigger.senders))
    return { status: "filtered", message: "Dropped: its sender is not among those allowed." };
  const failed = findFailedFilter(filters, payload);
  if (failed !== undefined) return { status: "filtered", message: `Dropped by the filter ${failed}` };

  const { deliveryId } = webhook;
  const key = computeHash(deliveryId || body).slice(0, 32);
  // In this order, since a sweep records a delivery before it empties the inbox.
  if (hasDelivery(folder, key) || readState(folder).deliveries?.includes(key))
    return { status: "duplicate", message: "Dropped: this delivery has been seen before." };
  const mask = createMasker(host.env, secrets);
  const cause = deliveryId ? `webhook ${clip(oneLine(mask(deliveryId).text), 80)}` : "webhook";
  addDelivery(folder, key, { cause, text: shorten(mask(text).text) });
  return { status: "accepted", message: "Accepted." };
}
