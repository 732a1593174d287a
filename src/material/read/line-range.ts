/** Lines are counted from 1, and both ends are included. */
export type LineRange = { from: number; to: number } | { last: number };

export const STDIN = "-";

const ENTRY = /^(.+):(\d{1,15})?-(\d{1,15})$/s;

/** Splits `FILE:FROM-TO` and `FILE:-LAST`. */
export function splitRange(entry: string): { name: string; range?: LineRange } {
  const [, name, from, to] = ENTRY.exec(entry) ?? [];
  if (name === undefined) return { name: entry };
  return { name, range: from === undefined ? { last: Number(to) } : { from: Number(from), to: Number(to) } };
}

export function namesStdin(entry: string): boolean {
  return splitRange(entry).name === STDIN;
}

export function isValidRange(range: LineRange): boolean {
  return "last" in range ? range.last >= 1 : range.from >= 1 && range.from <= range.to;
}
