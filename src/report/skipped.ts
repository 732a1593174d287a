import { counted } from "../base/text.js";
import type { Skipped } from "../material/material.js";

/** The user asked for these to be left out, so their names would only bury the files that were left out unasked. */
export function sumUpFiltered(skipped: Skipped[] = []): Skipped[] {
  const others = skipped.filter(({ code }) => code !== "filtered");
  const count = skipped.length - others.length;
  return count > 1
    ? [...others, { path: counted(count, "file"), reason: "that --path or --exclude left out" }]
    : skipped;
}
