import { FILE_FILTERS, OPTIONS, wordHint } from "../../base/hint.js";
import { counted, grouped } from "../../base/text.js";
import { badMaterial } from "../collection.js";
import type { Attachment, Note } from "../material.js";
import type { Change, ChangedFile, DiffLine } from "./change.js";
import { selectLines } from "./context.js";
import { createExcerpt, GAP, renderExcerpt, renderLine, splitHunks } from "./excerpt.js";
import { createSmallExcerpt, fitFiles } from "./fit.js";
import { type FileGroup, groupWithTests } from "./related-files.js";

export interface PartLimits {
  /** Counts the files' blocks as a prompt shows them, line numbers and markers included. */
  partChars: number;
  maxParts: number;
}

export interface Part {
  paths: string[];
  attachments: Attachment[];
  notes: Note[];
}

/** Files that go into one part together. */
interface Unit {
  files: ChangedFile[];
  size: number;
}

/** The two lines that enclose a block, without the path in each. */
const MARKER_CHARS = 72;
const PIECE_REMARK = "Its other changes are in other parts.";

function measureBlock(excerpt: Attachment): number {
  return (excerpt.diff ? renderExcerpt(excerpt, excerpt.diff).length : 0) + excerpt.path.length * 2 + MARKER_CHARS;
}

function sumSizes(units: { size: number }[]): number {
  return units.reduce((sum, { size }) => sum + size, 0);
}

function mergeUnits(units: Unit[]): Unit {
  return { files: units.flatMap(({ files }) => files), size: sumSizes(units) };
}

/** Fills one part after another, so that neighbours stay together. */
function fillParts<Item extends { size: number }>(items: Item[], capacity: number): Item[][] {
  const parts: Item[][] = [];
  let room = -1;
  for (const item of items) {
    if (item.size > room) {
      parts.push([]);
      room = capacity;
    }
    parts.at(-1)?.push(item);
    room -= item.size;
  }
  return parts;
}

/** The least number above `failing` that passes, given one that does. */
function findLeast(failing: number, passing: number, passes: (value: number) => boolean): number {
  let [low, high] = [failing, passing];
  while (high - low > 1) {
    const middle = Math.floor((low + high) / 2);
    if (passes(middle)) high = middle;
    else low = middle;
  }
  return high;
}

/** Lays a change out in parts, counting each file with the given context. */
class Layout {
  readonly #sizes: Map<ChangedFile, number>;

  constructor(
    private readonly groups: FileGroup[],
    private readonly context: "none" | "nearby",
  ) {
    const files = groups.flatMap((group) => group.files);
    this.#sizes = new Map(files.map((file) => [file, measureBlock(createSmallExcerpt(file, context))]));
  }

  get totalSize(): number {
    return [...this.#sizes.values()].reduce((sum, size) => sum + size, 0);
  }

  /** Undefined if a single line is too long for a part. Folders stay whole unless that takes more parts. */
  arrange(partChars: number): Unit[] | undefined {
    const byFile = this.groups.flatMap((group) => this.#splitGroup(group, partChars));
    if (byFile.some(({ size }) => size > partChars)) return undefined;
    const count = (units: Unit[], capacity = partChars): number => fillParts(units, capacity).length;
    const byFolder = this.#splitFolder(this.groups, 0, partChars);
    const units = count(byFolder) <= count(byFile) ? byFolder : byFile;
    // Parts of like size each have room left for context.
    const parts = count(units);
    const capacity = findLeast(0, partChars, (smaller) => count(units, smaller) <= parts);
    return fillParts(units, capacity).map(mergeUnits);
  }

  #createUnit(files: ChangedFile[]): Unit {
    return { files, size: files.reduce((sum, file) => sum + (this.#sizes.get(file) ?? 0), 0) };
  }

  #splitFolder(groups: FileGroup[], depth: number, partChars: number): Unit[] {
    const whole = this.#createUnit(groups.flatMap(({ files }) => files));
    if (whole.size <= partChars) return [whole];
    if (groups.length === 1) return groups.flatMap((group) => this.#splitGroup(group, partChars));
    const children = new Map<string | undefined, FileGroup[]>();
    for (const group of groups) {
      const name = group.path.split("/")[depth];
      if (!children.get(name)?.push(group)) children.set(name, [group]);
    }
    return [...children.values()].flatMap((child) => this.#splitFolder(child, depth + 1, partChars));
  }

  #splitGroup({ files }: FileGroup, partChars: number): Unit[] {
    const whole = this.#createUnit(files);
    if (whole.size <= partChars) return [whole];
    return files.flatMap((file) => {
      const unit = this.#createUnit([file]);
      return unit.size <= partChars ? [unit] : this.#splitFile(file, unit, partChars);
    });
  }

  /** Cuts between hunks, and inside a hunk only if it is too long by itself. */
  #splitFile(file: ChangedFile, whole: Unit, partChars: number): Unit[] {
    const piece = { ...file, remarks: [...file.remarks, PIECE_REMARK] };
    const headingSize = measureBlock(createExcerpt(piece, []));
    const room = partChars - headingSize;
    const runs = splitHunks(file.status === "deleted" ? [] : selectLines(file, this.context)).flatMap((hunk) => {
      const lines = hunk.map((line, index): { lines: DiffLine[]; size: number } => ({
        lines: [line],
        size: renderLine(line).length + 1 + (index === 0 ? GAP.length + 1 : 0),
      }));
      return sumSizes(lines) <= room ? [{ lines: hunk, size: sumSizes(lines) }] : lines;
    });
    if (runs.length === 0) return [whole];
    return fillParts(runs, room).map((chosen) => ({
      files: [{ ...piece, lines: chosen.flatMap(({ lines }) => lines) }],
      size: headingSize + sumSizes(chosen),
    }));
  }
}

function refuseTooLarge(layout: Layout, { partChars, maxParts }: PartLimits): never {
  const needed = layout.arrange(partChars)?.length;
  const fits = (chars: number): boolean => (layout.arrange(chars)?.length ?? Number.POSITIVE_INFINITY) <= maxParts;
  const largerParts = wordHint`${OPTIONS.partChars} ${String(findLeast(partChars, layout.totalSize, fits))}`;
  const orLess = wordHint`or choose files with ${FILE_FILTERS}.`;
  if (needed === undefined) {
    const message = `One line of the change does not fit in a part of ${counted(partChars, "character")}.`;
    throw badMaterial(message, wordHint`Add ${largerParts}, ${orLess}`);
  }
  throw badMaterial(
    `The change needs ${grouped(needed)} parts of ${counted(partChars, "character")}, and the limit is ${grouped(maxParts)}.`,
    wordHint`Add ${OPTIONS.maxParts} ${String(needed)} or ${largerParts}, ${orLess}`,
  );
}

/** Splits a change into as few parts as it needs, and fills the room left in each with context. */
export function splitIntoParts({ files }: Pick<Change, "files">, limits: PartLimits): Part[] {
  if (files.length === 0) return [];
  const { partChars, maxParts } = limits;
  const groups = groupWithTests(files);
  let units = new Layout(groups, "nearby").arrange(partChars);
  if (!units || units.length > maxParts) {
    const tight = new Layout(groups, "none");
    units = tight.arrange(partChars);
    if (!units || units.length > maxParts) return refuseTooLarge(tight, limits);
  }
  return units.map((unit) => ({
    paths: [...new Set(unit.files.map(({ path }) => path))],
    ...fitFiles(unit.files, partChars, measureBlock),
  }));
}
