import type { Masker } from "../../privacy/secrets.js";
import type { Masked } from "../material.js";
import type { ChangedFile, DiffLine } from "./change.js";
import { joinLines, selectSide } from "./lines.js";

/**
 * Masks the old and the new text as whole files, in place, so that no hunk's edge can cut a secret from its name.
 * The marks come from the unmasked texts, so a changed secret still shows as a changed line.
 */
export function maskChangedFile(file: ChangedFile, mask: Masker): Masked[] {
  const counts = new Map<string, number>();
  const replacements = new Map<DiffLine, string>();
  for (const side of ["old", "new"] as const) {
    const lines = selectSide(file.lines, side);
    const path = side === "old" ? (file.oldPath ?? file.path) : file.path;
    const { text, found } = mask(joinLines(lines), { path });
    if (found.length === 0) continue;
    for (const { kind, count } of found) counts.set(kind, Math.max(count, counts.get(kind) ?? 0));
    const maskedTexts = text.split("\n");
    for (const [index, line] of lines.entries()) {
      if (maskedTexts[index] !== line.text) replacements.set(line, maskedTexts[index] ?? "");
    }
  }
  for (const [line, text] of replacements) line.text = text;
  const marks = new Set([...replacements.keys()].map(({ mark }) => mark));
  if (marks.has("added") && marks.has("removed")) file.remarks.push("Masked values may differ between lines.");
  return [...counts].map(([kind, count]) => ({ where: file.path, kind, count }));
}
