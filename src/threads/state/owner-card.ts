import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import type { Host } from "../../base/host.js";
import { isLocked } from "../../runs/lock.js";
import { threadsFolder } from "./journal.js";

/** Where the owner listens. The token does for a Windows pipe what file modes do for a socket. */
const cardSchema = z.object({
  format: z.number(),
  version: z.string(),
  pid: z.number(),
  address: z.string(),
  token: z.string(),
});
export type OwnerCard = z.infer<typeof cardSchema>;

export function cardPath(host: Host): string {
  return join(threadsFolder(host), "owner.json");
}

export function lockFolder(host: Host): string {
  return join(threadsFolder(host), "lock");
}

export function readCard(host: Host): OwnerCard | undefined {
  try {
    return cardSchema.parse(JSON.parse(readFileSync(cardPath(host), "utf8")));
  } catch {
    return undefined;
  }
}

export function ownerIsRunning(host: Host): boolean {
  return existsSync(lockFolder(host)) && isLocked(lockFolder(host));
}
