// A repository's config names programs to run, so it applies only while its bytes are those that the user approved.
import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import * as z from "zod";
import { readErrorMessage, UsageError } from "../base/errors.js";
import { computeHash } from "../base/hash.js";
import type { Host } from "../base/host.js";
import { PRIVATE_FILE, PRIVATE_FOLDER } from "../base/state-folder.js";
import { userConfigPath } from "./paths.js";
import { readBytes, type TextSource } from "./text-file.js";

const MAX_CONFIG_BYTES = 1_000_000;

/** `sha256` is null once trust has been revoked. */
const recordSchema = z.lazy(() => z.object({ version: z.literal(1), path: z.string(), sha256: z.string().nullable() }));

export function describeConfigFile(path: string): TextSource {
  return { name: path, role: "config", code: "bad_config", maxBytes: MAX_CONFIG_BYTES };
}

/** Beside the user's config and not in the state folder, which a sandbox may force into the repository. */
function locateRecord(path: string, host: Host): string {
  return join(dirname(userConfigPath(host)), "trusted", `${computeHash(path)}.json`);
}

/** Whether the user has ever decided about this file. */
export function hasTrustRecord(path: string, host: Host): boolean {
  return existsSync(locateRecord(path, host));
}

/** A repository can hold a link to a device, which a read would wait on. */
export function readRepositoryConfig(path: string): Buffer {
  if (!statSync(path).isFile()) throw new UsageError("bad_config", `${path} is not a file.`, "Replace it with one.");
  return readBytes(describeConfigFile(path));
}

function readTrustedHash(path: string, host: Host): string | null {
  try {
    return recordSchema.parse(JSON.parse(readFileSync(locateRecord(path, host), "utf8"))).sha256;
  } catch {
    return null;
  }
}

/** The very bytes that were hashed, or why the file does not apply. One that was never trusted is not even opened. */
export function readIfTrusted(path: string, host: Host): { bytes: Buffer } | { problem: string } {
  const trusted = readTrustedHash(path, host);
  if (trusted === null) return { problem: "is not trusted" };
  try {
    const bytes = readRepositoryConfig(path);
    return computeHash(bytes) === trusted ? { bytes } : { problem: "has changed since you trusted it" };
  } catch {
    return { problem: "cannot be read" };
  }
}

export function recordTrust(path: string, sha256: string | null, host: Host): void {
  const file = locateRecord(path, host);
  const record: z.infer<typeof recordSchema> = { version: 1, path, sha256 };
  try {
    mkdirSync(dirname(file), { recursive: true, mode: PRIVATE_FOLDER });
    writeFileSync(file, `${JSON.stringify(record)}\n`, { mode: PRIVATE_FILE });
  } catch (error) {
    const hint = "Make its folder writable, or set XDG_CONFIG_HOME to one that is.";
    throw new UsageError("storage", `Cannot write ${file}: ${readErrorMessage(error)}`, hint);
  }
}
