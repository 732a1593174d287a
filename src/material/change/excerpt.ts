import { counted, oneLine } from "../../base/text.js";
import type { Attachment, DiffLayout } from "../material.js";
import type { ChangedFile, DiffLine } from "./change.js";

const SIGNS = { added: "+", removed: "-", context: " " } as const;
const MARKS: Record<string, DiffLine["mark"]> = { "+": "added", "-": "removed" };
const NUMBER_WIDTH = 4;
export const GAP = " ...";

/** Runs of lines that follow one another in the file. */
export function splitHunks(lines: DiffLine[]): DiffLine[][] {
  const hunks: DiffLine[][] = [];
  let expected: number | undefined;
  for (const line of lines) {
    if (line.number !== expected) hunks.push([]);
    hunks.at(-1)?.push(line);
    expected = line.number + (line.mark === "removed" ? 0 : 1);
  }
  return hunks;
}

/** The chosen lines of a file as they are stored: bare code in `text`, and its numbers and marks beside it. */
export function createExcerpt(file: ChangedFile, lines: DiffLine[]): Attachment {
  const { path, status, oldPath, lineCount, remarks, sha256 } = file;
  const text = lines.map((line) => line.text).join("\n");
  const hunks = splitHunks(lines).map((hunk) => ({
    start: hunk[0]?.number ?? 1,
    marks: hunk.map(({ mark }) => SIGNS[mark]).join(""),
  }));
  const diff = { status, old_path: oldPath, line_count: lineCount, remarks, hunks };
  return { kind: "diff", path, text, sha256, bytes: new TextEncoder().encode(text).length, diff };
}

/** The lines of a diff that the seats saw. Other attachments, and the raw diffs of version 0.1.0, have none. */
export function listDiffLines({ text, diff }: Attachment): DiffLine[] {
  const texts = text.split("\n");
  let index = 0;
  return (diff?.hunks ?? []).flatMap(({ start, marks }) => {
    let number = start;
    return [...marks].map((sign) => {
      const mark = MARKS[sign] ?? "context";
      return { mark, number: mark === "removed" ? number : number++, text: texts[index++] ?? "" };
    });
  });
}

/** Lets a stored diff be fitted again, to a smaller room. */
export function restoreChangedFile(attachment: Attachment, diff: DiffLayout): ChangedFile {
  const { status, old_path: oldPath, line_count: lineCount, remarks } = diff;
  const { path, sha256 } = attachment;
  return { path, oldPath, status, lineCount, remarks, sha256, lines: listDiffLines(attachment) };
}

export function describeFile({ status, old_path = "", line_count, remarks, hunks }: DiffLayout): string {
  const what = {
    added: "New file",
    deleted: "Deleted",
    modified: "Modified",
    renamed: `Renamed from ${oneLine(old_path)}`,
  };
  const size = line_count === undefined ? "" : `, ${counted(line_count, "line")}`;
  const hidden = status === "deleted" && line_count && hunks.length === 0 ? ", not shown" : "";
  return [`${what[status]}${size}${hidden}.`, ...remarks].join(" ");
}

export function renderLine({ mark, number, text }: DiffLine): string {
  return `${(mark === "removed" ? "" : String(number)).padStart(NUMBER_WIDTH)} ${SIGNS[mark]}${text}`;
}

export function renderExcerpt(attachment: Attachment, diff: DiffLayout): string {
  const hunks = splitHunks(listDiffLines(attachment)).map((hunk) => `\n${hunk.map(renderLine).join("\n")}`);
  return describeFile(diff) + hunks.join(`\n${GAP}`);
}
