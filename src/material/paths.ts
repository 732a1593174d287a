import { realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, sep } from "node:path";
import { findHomeFolder } from "../base/home.js";
import type { Host } from "../base/host.js";

export function withSlashes(path: string): string {
  return path.split(sep).join("/");
}

/** True for the folder itself too. Compares names only; resolve links first where they matter. */
export function isWithin(folder: string, path: string): boolean {
  const route = relative(folder, path);
  return route !== ".." && !route.startsWith(`..${sep}`) && !isAbsolute(route);
}

/** Resolves links as far as the path exists, so that a missing file still has a place. */
export function resolveRealPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return dirname(path) === path ? path : join(resolveRealPath(dirname(path)), basename(path));
  }
}

/** The name that seats and messages use: from the working folder, unless another route is shorter. */
export function shownPath(path: string, host: Host): string {
  const fromHere = relative(host.cwd, path) || ".";
  if (isWithin(host.cwd, path)) return withSlashes(fromHere);
  const home = findHomeFolder(host);
  const full = isWithin(home, path) ? join("~", relative(home, path)) : path;
  return withSlashes(fromHere.length < full.length ? fromHere : full);
}
