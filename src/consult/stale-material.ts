import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { resolve } from "node:path";
import { loadEncoding } from "../base/decode.js";
import { UsageError } from "../base/errors.js";
import { expandHome } from "../base/home.js";
import type { Host } from "../base/host.js";
import { stateFolder } from "../base/state-folder.js";
import { grouped, listed } from "../base/text.js";
import { chooseChangeSource } from "../material/change/selection.js";
import type { Attachment } from "../material/material.js";
import { isWithin, resolveRealPath } from "../material/paths.js";
import type { MaterialSource, RunHeader } from "../runs/header.js";

type StoredChange = NonNullable<MaterialSource["change"]>;

const MAX_NAMED_FILES = 3;

/** The options that ask for this change again. */
export function describeChange({ diff, staged, paths = [], exclude = [] }: Partial<StoredChange>): string {
  const quote = (word: string): string => (/^[\w./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);
  return [
    ...(diff === undefined ? [] : [diff === true ? "--diff" : `--diff ${quote(diff)}`]),
    ...(staged ? ["--staged"] : []),
    ...paths.map((pattern) => `--path ${quote(pattern)}`),
    ...exclude.map((pattern) => `--exclude ${quote(pattern)}`),
  ].join(" ");
}

/** What came through a pipe has no file to compare with. */
function isPiped(path: string): boolean {
  return path === "stdin" || path.startsWith("/dev/");
}

/** A file that is gone or cannot be read has changed too. */
async function hasFileChanged(path: string, { sha256, bytes }: Pick<Attachment, "sha256" | "bytes">): Promise<boolean> {
  try {
    const stats = await stat(path);
    if (!stats.isFile() || stats.size !== bytes) return true;
    const hash = createHash("sha256");
    for await (const chunk of createReadStream(path)) hash.update(chunk);
    return hash.digest("hex") !== sha256;
  } catch {
    return true;
  }
}

async function hasDiffChanged(stored: StoredChange, root: string | undefined, host: Host): Promise<boolean> {
  const source = chooseChangeSource(stored);
  if (!source) return false;
  const { gatherChange, hashChange } = await import("../material/change/gather.js");
  const options = {
    ...stored,
    root,
    forbidden: [stateFolder(host)],
    baselineSha256: stored.baseline_sha256,
    encoding: stored.encoding && (await loadEncoding(stored.encoding)),
    // Only hashes are kept of what is read here.
    mask: (text: string) => ({ text, found: [] }),
  };
  try {
    return hashChange(await gatherChange(source, options, { ...host, cwd: stored.cwd })) !== stored.sha256;
  } catch (error) {
    if (error instanceof UsageError) return true;
    throw error;
  }
}

/** Warnings for the material of a follow-up that is no longer what is on disk. Nothing outside `root` is read. */
export async function warnOfStaleMaterial(
  { attachments = [], images = [], material_source: source }: RunHeader,
  { change, root }: { change: StoredChange | undefined; root: string | undefined },
  host: Host,
): Promise<string[]> {
  const mayRead = (path: string): boolean =>
    root === undefined || isWithin(resolveRealPath(root), resolveRealPath(path));
  const stale = new Set<string>();
  for (const attachment of [...attachments.filter(({ kind }) => kind === "file"), ...images]) {
    if (!source || (attachment.kind === "image" && isPiped(attachment.path))) continue;
    const path = resolve(source.folder, expandHome(attachment.path, host));
    if (mayRead(path) && (await hasFileChanged(path, attachment))) stale.add(attachment.path);
  }
  const warnings: string[] = [];
  if (stale.size > 0) {
    const names = [...stale].slice(0, MAX_NAMED_FILES);
    if (stale.size > names.length) names.push(`${grouped(stale.size - names.length)} more`);
    warnings.push(
      `The seats get ${listed(names)} as sent before, not as on disk now. To refresh a file, name it with -f.`,
    );
  }
  if (change && mayRead(change.cwd) && (await hasDiffChanged(change, root, host))) {
    warnings.push(
      `The seats get the diff as sent before, and it has changed since. To refresh it, add ${describeChange(change)}`,
    );
  }
  return warnings;
}

/** For a run that does not record where its material came from, as those of version 0.1.0 do not. */
export function warnOfUncheckedMaterial(earlier: RunHeader, { attachments = [] }: RunHeader): string[] {
  const hashes = new Set(
    earlier.attachments?.filter(({ kind }) => kind !== "stdin" && kind !== "event").map(({ sha256 }) => sha256),
  );
  if (!attachments.some(({ sha256 }) => hashes.has(sha256))) return [];
  return ["The seats get the material as sent before, which may have changed since. To refresh it, add -f or --diff."];
}
