import { basename, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

const here = dirname(fileURLToPath(import.meta.url));
// Bundled, this runs from dist/, one folder below the package's root.
const root = basename(here) === "base" ? dirname(dirname(here)) : dirname(here);

/** A path inside the installed package. */
export function packagePath(...parts: string[]): string {
  return join(root, ...parts);
}
