import { existsSync } from "node:fs";
import { resolve } from "node:path";
import picomatch from "picomatch";
import { withSlashes } from "./paths.js";

export interface Glob {
  /** Where to walk from: the pattern's leading part that is plain names. */
  folder: string;
  /** The pattern asks for PDFs, as `*.pdf` and `*.{md,pdf}` do. */
  namesPdfs: boolean;
  /** The pattern asks for images, as `*.png` does. */
  namesImages: boolean;
  /** Both take a route from that folder, with forward slashes. */
  matches(route: string): boolean;
  mayMatchBelow(folderRoute: string): boolean;
}

const MAGIC = /[*?[{]/;
/** As long as a path can be; picomatch throws on a far longer pattern. */
const MAX_PATTERN_CHARS = 4096;

export function hasWildcard(name: string): boolean {
  return MAGIC.test(name);
}

/** Parentheses and a leading `!` are ordinary characters, as in Next.js's `app/(shop)/`. */
export function createMatcher(pattern: string): (route: string) => boolean {
  const isMatch = picomatch(pattern.replace(/(?<!\\)[()|]/g, "\\$&"), { dot: true, nonegate: true, posix: true });
  return (route) => isMatch(route);
}

/** Undefined when the name has no wildcard. A leading folder that exists, such as `[id]`, is taken literally. */
export function parseGlob(pattern: string, base: string): Glob | undefined {
  if (pattern.length > MAX_PATTERN_CHARS) return undefined;
  const parts = withSlashes(pattern).replace(/\/$/, "/**").split("/");
  const joinFolder = (count: number): string => resolve(base, count ? `${parts.slice(0, count).join("/")}/` : ".");
  const first = parts.findIndex((part, index) => MAGIC.test(part) && !existsSync(joinFolder(index + 1)));
  if (first < 0) return undefined;
  const wild = parts.slice(first);
  // From a `**`, or from braces that span a slash, a part no longer stands for one level.
  const open = wild.findIndex((part) => part.includes("**") || /\{[^}]*$/.test(part));
  const levels = wild.slice(0, open < 0 ? -1 : open).map((part) => createMatcher(part || "*"));
  return {
    folder: joinFolder(first),
    namesPdfs: /[.{,]pdf\b/i.test(wild.at(-1) ?? ""),
    namesImages: /[.{,](png|jpe?g|gif|webp)\b/i.test(wild.at(-1) ?? ""),
    matches: createMatcher(wild.join("/")),
    mayMatchBelow: (route) => route.split("/").every((name, level) => levels[level]?.(name) ?? open >= 0),
  };
}
