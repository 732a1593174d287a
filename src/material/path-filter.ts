import { relative, resolve } from "node:path";
import { createMatcher, hasWildcard } from "./glob.js";
import { isWithin, withSlashes } from "./paths.js";

export interface PathPatterns {
  /** Only what matches one of these is sent. */
  paths?: readonly string[] | undefined;
  exclude?: readonly string[] | undefined;
}

/** Both methods take a full path. */
export interface PathFilter {
  /** Why the file is not wanted, if it is not. */
  findObjection(file: string): string | undefined;
  /** Whether a pattern spells out this file's own name. */
  isNamed(file: string): boolean;
}

interface PathPattern {
  matchesFile(file: string): boolean;
  matchesFileOrFolder(file: string): boolean;
}

function compilePattern(written: string, starts: string[]): PathPattern {
  const pattern = withSlashes(written).replace(/(?<=.)\/+$/, "");
  const isBareName = !pattern.includes("/") && !/^\.\.?$/.test(pattern);
  const isAnchored = /^\.\.?(?:\/|$)/.test(pattern);
  const rules = (isAnchored ? starts.slice(0, 1) : starts).map((start) => {
    const literal = resolve(start, pattern);
    const glob = isBareName ? `**/${pattern}` : withSlashes(relative(start, literal)) || "**";
    return { start, literal, matches: createMatcher(glob), matchesBelow: createMatcher(`${glob}/**`) };
  });
  // Outside the folder, `**` would not match the leading `..` of a route.
  const route = (start: string, file: string): string => {
    const names = withSlashes(relative(start, file));
    return isBareName || pattern.startsWith("**") ? names.replace(/^(?:\.\.\/)+/, "") : names;
  };
  const matchesFile = (file: string): boolean =>
    rules.some(({ start, literal, matches }) => file === literal || matches(route(start, file)));
  return {
    matchesFile,
    matchesFileOrFolder: (file) =>
      matchesFile(file) ||
      rules.some(({ start, literal, matchesBelow }) => isWithin(literal, file) || matchesBelow(route(start, file))),
  };
}

/**
 * A pattern without a slash matches a name at any depth. Any other starts at the working folder or at the
 * repository's top, so that a path can be copied from a diff. A folder stands for all that is in it.
 */
export function createPathFilter({ paths = [], exclude = [] }: PathPatterns, cwd: string, top = cwd): PathFilter {
  const compile = (pattern: string): PathPattern => compilePattern(pattern, [...new Set([cwd, top])]);
  const wanted = paths.map(compile);
  const unwanted = exclude.map(compile);
  const names = paths.filter((pattern) => !hasWildcard(pattern)).map(compile);
  return {
    findObjection(file) {
      const matches = (pattern: PathPattern): boolean => pattern.matchesFileOrFolder(file);
      if (unwanted.some(matches)) return "matches --exclude";
      return wanted.length === 0 || wanted.some(matches) ? undefined : "matches no --path";
    },
    isNamed: (file) => names.some((pattern) => pattern.matchesFile(file)),
  };
}
