import type { Host } from "../base/host.js";
import { grouped } from "../base/text.js";
import type { Masker } from "../privacy/secrets.js";
import type { Collection } from "./collection.js";
import type { PathFilter } from "./path-filter.js";
import { isWithin } from "./paths.js";
import type { Content } from "./text-file.js";

/** What one gathering may touch, and where it puts what it finds. `root` and `forbidden` are real paths. */
export interface Scope {
  host: Host;
  base: string;
  root: string | undefined;
  forbidden: readonly string[];
  baselineSha256: string | undefined;
  encoding: string | undefined;
  mask: Masker;
  takesImages: boolean;
  filter: PathFilter;
  collection: Collection;
}

/** Each reason completes a sentence that begins with the file's name. */
export const WITHHELD = "is the baseline or SuperBrain's own state, which no seat may see";
export const BASELINE_COPY = "is a copy of the baseline, which no seat may see";
export const LINK = "is a symbolic link, which is followed only when named";

export function isForbidden({ forbidden }: Scope, realPath: string): boolean {
  return forbidden.some((place) => isWithin(place, realPath));
}

export function isOutsideRoot({ root }: Scope, realPath: string): boolean {
  return root !== undefined && !isWithin(root, realPath);
}

/** Why this content is not material, if it is not. Being too large is a matter for the budget. */
export function objectionTo(content: Content, { baselineSha256 }: Pick<Scope, "baselineSha256">): string | undefined {
  if (content.kind === "unreadable") return content.why;
  if (content.kind === "binary")
    return `is binary, or UTF-16 with no byte order mark (${grouped(content.bytes)} bytes)`;
  return content.kind === "text" && content.sha256 === baselineSha256 ? BASELINE_COPY : undefined;
}
