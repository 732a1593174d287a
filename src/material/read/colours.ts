import { withoutColours } from "../../base/colours.js";

export const COLOURS_REMOVED = "was sent without its colour codes and other terminal codes";

/** Line by line, so that a broken code cannot swallow a line break and change the numbering. */
export function removeColours(text: string): string {
  return text.includes("\x1b") ? text.split("\n").map(withoutColours).join("\n") : text;
}
