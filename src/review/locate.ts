import type { DiffLine } from "../material/change/change.js";
import { listDiffLines } from "../material/change/excerpt.js";
import type { Attachment } from "../material/material.js";
import type { Place } from "../runs/findings/schema.js";

/** Corrects a claimed place by its quotation, and says where it stands to the change. `code` is the line found. */
export type Locator = (claimed: Pick<Place, "path" | "line" | "quote">) => LocatedPlace;
type LocatedPlace = Place & { code?: string };

interface CodeLine extends DiffLine {
  /** Without white space, which models do not keep. */
  bare: string;
  /** The line was added or removed, or stands where lines were removed. */
  isChanged: boolean;
}

/** A shorter piece, such as "}" or "return", is found everywhere. */
const TELLING_CHARS = 8;
/** The number and sign that the prompt put before a line. */
const MARGIN = /^\s*(?:\d+\s*[|:]?\s+)?[+-]?/;

function squeeze(text: string): string {
  return text.replace(/\s+/g, "");
}

function indexLines(lines: readonly DiffLine[]): CodeLine[] {
  return lines.map((line, index) => {
    const bordersRemoval = [lines[index - 1], lines[index + 1]].some((next) => next?.mark === "removed");
    return { ...line, bare: squeeze(line.text), isChanged: line.mark !== "context" || bordersRemoval };
  });
}

/** The quotation's lines and the pieces between its ellipses, without the margin or the backticks around it. */
function splitQuote(quote: string): string[] {
  const pieces = quote
    .replace(/^```\w*\n|^`+|`+$/g, "")
    .split(/\n|…|\s\.\.\.(?=\s|$)|\.\.\.(?=[)\]}]|$)/)
    .map((piece) => squeeze(piece.replace(MARGIN, "")))
    .filter(Boolean);
  const telling = pieces.filter((piece) => piece.length >= TELLING_CHARS);
  return telling.length > 0 ? telling : pieces;
}

/** A statement that spans lines is often quoted as one, so a line may also be the start of the quotation. */
function findQuoted(lines: readonly CodeLine[], pieces: readonly string[]): CodeLine[] {
  const tests = [
    (line: CodeLine, piece: string): boolean => line.bare.includes(piece),
    (line: CodeLine, piece: string): boolean => line.bare.length >= TELLING_CHARS && piece.startsWith(line.bare),
  ];
  for (const test of tests) {
    const found = pieces
      .slice(0, 20)
      .map((piece) => lines.filter((line) => test(line, piece)))
      .filter(({ length }) => length > 0);
    // The rarest line of a quotation places it best.
    const [rarest] = found.sort((a, b) => a.length - b.length);
    if (rarest) return rarest;
  }
  return [];
}

function chooseNearest(lines: readonly CodeLine[], claimed: number | undefined): CodeLine | undefined {
  const distance = ({ number, isChanged }: CodeLine): number =>
    claimed === undefined ? Number(!isChanged) : Math.abs(number - claimed);
  return lines.toSorted(
    (a, b) => Number(a.mark === "removed") - Number(b.mark === "removed") || distance(a) - distance(b),
  )[0];
}

function resolvePath(claimed: string, known: readonly string[]): string {
  const path = claimed.replaceAll("\\", "/").replace(/^`|`$|^\.\//g, "");
  if (known.includes(path)) return path;
  const shorter = known.filter((candidate) => candidate.endsWith(`/${path}`));
  const longer = /^(?:[ab]\/|\/|\w:\/)/.test(path) ? known.filter((candidate) => path.endsWith(`/${candidate}`)) : [];
  return (shorter.length === 1 ? shorter[0] : longer.sort((a, b) => b.length - a.length)[0]) ?? path;
}

/** `readFile` gives a file that the seats could read in the workspace. */
export function createLocator(
  attachments: readonly Attachment[],
  readFile: (path: string) => string | undefined,
): Locator {
  const files = new Map<string, CodeLine[]>();
  const renamed = new Map<string, string>();
  for (const attachment of attachments.filter(({ diff }) => diff)) {
    const { path, diff } = attachment;
    files.set(path, [...(files.get(path) ?? []), ...indexLines(listDiffLines(attachment))]);
    if (diff?.old_path) renamed.set(diff.old_path, path);
  }
  const readWorkspaceLines = (path: string): CodeLine[] =>
    indexLines(
      (readFile(path)?.split("\n") ?? []).map((text, index) => ({ mark: "context", number: index + 1, text })),
    );

  return ({ path: claimedPath, line: claimedLine, quote }) => {
    const path = claimedPath && resolvePath(renamed.get(claimedPath) ?? claimedPath, [...files.keys()]);
    const pieces = splitQuote(quote ?? "");
    const shown = files.get(path ?? "") ?? [];
    const place = (found: CodeLine | undefined, at = path): LocatedPlace | undefined =>
      found && {
        path: at,
        line: found.number,
        quote,
        code: found.bare,
        outside_change: found.isChanged ? undefined : true,
      };

    const inOwnFile =
      place(chooseNearest(findQuoted(shown, pieces), claimedLine)) ??
      (path && pieces.length > 0
        ? place(chooseNearest(findQuoted(readWorkspaceLines(path), pieces), claimedLine))
        : undefined);
    if (inOwnFile) return inOwnFile;

    const elsewhere = [...files]
      .map(([name, lines]) => ({ name, found: findQuoted(lines, pieces) }))
      .filter(({ found }) => found.length > 0);
    const [only] = elsewhere;
    const isTelling = pieces.some((piece) => piece.length >= TELLING_CHARS);
    const moved =
      only && elsewhere.length === 1 && isTelling
        ? place(chooseNearest(only.found, claimedLine), only.name)
        : undefined;
    if (moved) return moved;

    const line = path === undefined ? undefined : claimedLine;
    const isChanged =
      line === undefined ? files.has(path ?? "") : shown.some(({ number, isChanged }) => number === line && isChanged);
    return {
      path,
      line,
      quote,
      quote_missing: (pieces.length > 0 && (path !== undefined || elsewhere.length === 0)) || undefined,
      outside_change: (path !== undefined && !isChanged) || undefined,
    };
  };
}
