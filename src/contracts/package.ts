import { basename, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

const here = dirname(fileURLToPath(import.meta.url));
// The bundle sits one folder below the package's root, and this source file two.
const root = basename(here) === "dist" ? dirname(here) : dirname(dirname(here));

/** A path inside the installed package. */
export function packagePath(...parts: string[]): string {
  return join(root, ...parts);
}
