import type { DiffLine } from "../../material/change/change.js";
import { listDiffLines } from "../../material/change/excerpt.js";
import type { Attachment } from "../../material/material.js";
import type { Place } from "../../runs/findings/schema.js";

export interface ShownLine extends DiffLine {
  isCited: boolean;
  /** Lines before this one were not sent. */
  followsGap: boolean;
}

export interface CodeWindow {
  lines: ShownLine[];
  /** The seats read more of the file than this. */
  hasMore: boolean;
}

/** A removed line has the number of the line after it, so only the quotation tells them apart. */
function findCited(lines: readonly DiffLine[], { line, quote = "" }: Place): DiffLine | undefined {
  const numbered = lines.filter(({ number }) => number === line);
  const kept = numbered.find(({ mark }) => mark !== "removed");
  const squeeze = (text: string): string => text.replace(/\s+/g, "");
  const wanted = squeeze(quote);
  const isQuoted = ({ text }: DiffLine): boolean => {
    const code = squeeze(text);
    return code !== "" && wanted !== "" && (code.includes(wanted) || wanted.includes(code));
  };
  return kept && isQuoted(kept) ? kept : (numbered.find(isQuoted) ?? kept ?? numbered[0]);
}

/** The lines around a place as the seats read them, or undefined if they were not sent that line. */
export function cutCodeWindow(attachments: readonly Attachment[], place: Place, reach: number): CodeWindow | undefined {
  // A file that was split between parts has an attachment in each.
  for (const attachment of attachments.filter(({ path }) => path === place.path)) {
    const all = listDiffLines(attachment);
    const cited = findCited(all, place);
    if (!cited) continue;
    const at = all.indexOf(cited);
    const lines = all.slice(Math.max(0, at - reach), at + reach + 1).map((line, index, shown) => ({
      ...line,
      isCited: line === cited,
      followsGap: line.number > (shown[index - 1] ?? line).number + 1,
    }));
    return { lines, hasMore: lines.length < all.length };
  }
  return undefined;
}
