import { structuredPatch } from "diff";

const DIFF_LIMIT_MS = 200;

function markLines(mark: string, text: string): string[] {
  const lines = text ? text.replace(/\n$/, "").split("\n") : [];
  return lines.map((line) => `${mark}${line}`);
}

/** An edit as marked lines under its heading. It has no line numbers, since the texts may be only part of a file. */
export function formatEdit(heading: string, before: string, after: string): string {
  const hunks = structuredPatch("", "", before, after, "", "", { context: 3, timeout: DIFF_LIMIT_MS })?.hunks;
  const lines = hunks
    ? hunks.flatMap((hunk, index) => [...(index > 0 ? ["@@"] : []), ...hunk.lines.filter((line) => line[0] !== "\\")])
    : [...markLines("-", before), ...markLines("+", after)];
  return [`@@ ${heading}`, ...lines].join("\n");
}
