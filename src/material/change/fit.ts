import { counted } from "../../base/text.js";
import type { Attachment, Note } from "../material.js";
import type { ChangedFile } from "./change.js";
import { type Context, selectLines } from "./context.js";
import { createExcerpt } from "./excerpt.js";

export type Measure = (excerpt: Attachment) => number;

/** In the order in which room is spent. A deleted file's text is worth less than the lines next to an edit. */
const STEPS: { context: Context; forDeleted: boolean }[] = [
  { context: "nearby", forDeleted: false },
  { context: "whole", forDeleted: true },
  { context: "function", forDeleted: false },
  { context: "whole", forDeleted: false },
];

/** A file with that much context. A deleted file is only named. */
export function createSmallExcerpt(file: ChangedFile, context: "none" | "nearby"): Attachment {
  return createExcerpt(file, file.status === "deleted" ? [] : selectLines(file, context));
}

/**
 * Starts with the changed lines alone, and adds context for as long as there is room, to the cheapest files first.
 * The result exceeds the room only if the changed lines do.
 */
export function fitFiles(
  files: ChangedFile[],
  room: number,
  measure: Measure,
): { attachments: Attachment[]; notes: Note[] } {
  const slots = files.map((file) => {
    const excerpt = createSmallExcerpt(file, "none");
    return { file, excerpt, size: measure(excerpt) };
  });
  let spare = room - slots.reduce((sum, { size }) => sum + size, 0);
  const withoutContext = new Set<ChangedFile>();
  for (const { context, forDeleted } of spare < 0 ? [] : STEPS) {
    const offers = slots
      .filter(({ file }) => (file.status === "deleted") === forDeleted)
      .map((slot) => {
        const excerpt = createExcerpt(slot.file, selectLines(slot.file, context));
        return { slot, excerpt, cost: measure(excerpt) - slot.size };
      });
    for (const { slot, excerpt, cost } of offers.sort((a, b) => a.cost - b.cost)) {
      if (cost > spare) {
        if (context === "nearby") withoutContext.add(slot.file);
        continue;
      }
      spare -= cost;
      slot.size += cost;
      slot.excerpt = excerpt;
    }
  }

  const notes = slots
    .filter(({ file, excerpt }) => file.status === "deleted" && file.lines.length > 0 && !excerpt.diff?.hunks.length)
    .map(({ file: { path, lines } }) => ({
      path,
      note: `was deleted, and only its name and size (${counted(lines.length, "line")}) are sent, to fit the limit`,
    }));
  const [first] = withoutContext;
  if (first) {
    const others = withoutContext.size > 1 ? `and ${counted(withoutContext.size - 1, "other file")} are` : "is";
    notes.push({ path: first.path, note: `${others} sent with no lines around the changes, to fit the limit` });
  }
  return { attachments: slots.map(({ excerpt }) => excerpt), notes };
}
