import { createHash } from "node:crypto";

/** SHA-256, in hexadecimal. */
export function computeHash(data: Buffer | string): string {
  return createHash("sha256").update(data).digest("hex");
}
