// Webhook deliveries wait here, one a file, so that taking one in never needs the routine's lock.
import { existsSync, mkdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import type * as z from "zod";
import { UsageError } from "../base/errors.js";
import { PRIVATE_FOLDER } from "../base/state-folder.js";
import { deliverySchema } from "./schema.js";
import { listFolder, readStored, writeStored } from "./store.js";

const MAX_WAITING = 100;

type WebhookDelivery = z.infer<typeof deliverySchema>;

function deliveryPath(folder: string, key: string): string {
  return join(folder, "inbox", key);
}

export function makeInbox(folder: string): void {
  mkdirSync(join(folder, "inbox"), { mode: PRIVATE_FOLDER });
}

/** Their keys, the oldest first. */
export function listDeliveries(folder: string): string[] {
  return listFolder(join(folder, "inbox"))
    .filter((key) => /^[\da-f]+$/.test(key))
    .map((key) => ({ key, at: statSync(deliveryPath(folder, key), { throwIfNoEntry: false })?.mtimeMs ?? 0 }))
    .sort((a, b) => a.at - b.at)
    .map(({ key }) => key);
}

export function hasDelivery(folder: string, key: string): boolean {
  return existsSync(deliveryPath(folder, key));
}

export function addDelivery(folder: string, key: string, delivery: WebhookDelivery): void {
  if (listDeliveries(folder).length >= MAX_WAITING) {
    const hint = "See what holds them up with superbrain routine show, and send this one again later.";
    throw new UsageError("busy", `${MAX_WAITING} events are waiting already.`, hint);
  }
  writeStored(deliveryPath(folder, key), delivery);
}

/** Undefined if another sweep has just taken it. */
export function readDelivery(folder: string, key: string): WebhookDelivery | undefined {
  try {
    return readStored(deliveryPath(folder, key), deliverySchema);
  } catch (error) {
    if (hasDelivery(folder, key)) throw error;
    return undefined;
  }
}

export function removeDeliveries(folder: string, handled: readonly string[] = []): void {
  for (const key of listDeliveries(folder))
    if (handled.includes(key)) rmSync(deliveryPath(folder, key), { force: true });
}
