import { diffArrays } from "diff";
import type { DiffLine } from "./change.js";

export type Side = "old" | "new";

/** Beyond this many changed lines, finding the shortest diff takes too long. */
const MAX_EDITS = 2000;

export function selectSide(lines: DiffLine[], side: Side): DiffLine[] {
  return lines.filter(({ mark }) => mark !== (side === "old" ? "added" : "removed"));
}

export function joinLines(lines: DiffLine[]): string {
  return lines.map(({ text }) => `${text}\n`).join("");
}

export function splitLines(text: string): string[] {
  return text === "" ? [] : text.replace(/\n$/, "").split("\n");
}

/** For texts that git does not compare: an untracked file, or one in UTF-16. */
export function compareTexts(oldText: string, newText: string): DiffLine[] {
  const [before, after] = [splitLines(oldText), splitLines(newText)];
  const shortest = before.length > 0 && after.length > 0 && diffArrays(before, after, { maxEditLength: MAX_EDITS });
  const runs = shortest || [
    { added: false, removed: true, value: before },
    { added: true, removed: false, value: after },
  ];
  let number = 1;
  return runs.flatMap(({ added, removed, value }) =>
    value.map((text): DiffLine => {
      if (removed) return { mark: "removed", number, text };
      return { mark: added ? "added" : "context", number: number++, text };
    }),
  );
}
