import type { ChangedFile, DiffLine } from "./change.js";

/** How much of a file is shown around its changed lines, from least to most. */
export type Context = "none" | "nearby" | "function" | "whole";

const NEARBY_LINES = 3;
/** A longer block is more likely a class or a module than a function. */
const MAX_BLOCK_LINES = 120;
/** At a block's own indentation, these close or continue it. */
const CONTINUES_BLOCK = /^(?:[)\]{}]|(?:end|fi|done|esac)\b)/;

function markNearby(lines: DiffLine[]): boolean[] {
  const isShown = lines.map(({ mark }) => mark !== "context");
  let until = 0;
  for (const [index, { mark, number }] of lines.entries()) {
    if (mark !== "context") until = number + NEARBY_LINES - (mark === "removed" ? 1 : 0);
    else if (number <= until) isShown[index] = true;
  }
  let from = Number.POSITIVE_INFINITY;
  for (const [index, { mark, number }] of [...lines.entries()].reverse()) {
    if (mark !== "context") from = number - NEARBY_LINES;
    else if (number >= from) isShown[index] = true;
  }
  return isShown;
}

/** A block is a line and the deeper lines below it. Indentation finds functions in any language, with no parser. */
function markEnclosingBlocks(lines: DiffLine[], isShown: boolean[]): void {
  const open: { start: number; indent: number }[] = [];
  let lastChange = -1;
  let lastCode = -1;
  const closeBlocks = (indent: number): void => {
    for (let block = open.at(-1); block && block.indent >= indent; block = open.at(-1)) {
      open.pop();
      const isWanted = lastChange >= block.start && lastCode - block.start < MAX_BLOCK_LINES;
      if (isWanted) isShown.fill(true, block.start, lastCode + 1);
    }
  };
  for (const [index, { mark, text }] of lines.entries()) {
    const code = text.trimStart();
    if (code === "") continue;
    const indent = text.length - code.length;
    const continues = CONTINUES_BLOCK.test(code);
    closeBlocks(continues ? indent + 1 : indent);
    if (!continues) open.push({ start: index, indent });
    if (mark !== "context") lastChange = index;
    lastCode = index;
  }
  closeBlocks(0);
}

export function selectLines({ lines }: ChangedFile, context: Context): DiffLine[] {
  if (context === "whole") return lines;
  if (context === "none") return lines.filter(({ mark }) => mark !== "context");
  const isShown = markNearby(lines);
  if (context === "function") markEnclosingBlocks(lines, isShown);
  return lines.filter((_, index) => isShown[index]);
}
