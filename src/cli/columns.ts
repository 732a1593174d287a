import stringWidth from "string-width";
import { oneLine, printable } from "../base/text.js";

export interface Column<Row> {
  heading: string;
  cell(row: Row): string;
  align?: "right";
  /** Longer cells are cut to this many columns. */
  width?: number;
}

const GAP = "  ";
const NARROWEST_LAST_COLUMN = 16;

/** Measuring any other text first compiles Unicode's tables, which takes longer than the rest of a listing. */
const ONE_COLUMN_EACH = /^[ -~…]*$/;

const measure = (text: string): number => (ONE_COLUMN_EACH.test(text) ? text.length : stringWidth(text));

function cutTo(text: string, columns: number): string {
  if (measure(text) <= columns) return text;
  if (ONE_COLUMN_EACH.test(text)) return `${text.slice(0, columns - 1)}…`;
  let kept = "";
  let used = 1;
  for (const { segment } of new Intl.Segmenter().segment(text)) {
    used += measure(segment);
    if (used > columns) break;
    kept += segment;
  }
  return `${kept}…`;
}

/** A table lined up by display width, of which a Chinese character takes two. Cells are made safe to print. */
export function renderColumns<Row>(rows: readonly Row[], columns: Column<Row>[]): string {
  let room = process.stdout.columns || Number.POSITIVE_INFINITY;
  const filled = columns.map(({ heading, cell, align, width = Number.POSITIVE_INFINITY }, index) => {
    // A last column that may be cut also gives way to the terminal's edge.
    const yields = index === columns.length - 1 && Number.isFinite(width);
    const limit = yields ? Math.min(width, Math.max(room, NARROWEST_LAST_COLUMN)) : width;
    const cells = [heading, ...rows.map((row) => cutTo(printable(oneLine(cell(row))), limit))];
    const widest = cells.reduce((most, text) => Math.max(most, measure(text)), 0);
    room -= widest + GAP.length;
    return cells.map((text) => {
      const padding = " ".repeat(widest - measure(text));
      return align === "right" ? padding + text : text + padding;
    });
  });
  const lineAt = (index: number): string =>
    filled
      .map((cells) => cells[index])
      .join(GAP)
      .trimEnd();
  return `${[lineAt(0), ...rows.map((_, index) => lineAt(index + 1))].join("\n")}\n`;
}
