import { counted } from "../../base/text.js";
import type { LineRange } from "./line-range.js";
import { Unsendable } from "./source.js";

/** A secret can span lines, so this much text on each side of the wanted lines is kept for the masker. */
const MARGIN_CHARS = 1_000_000;
/** Text is added and dropped in pieces of at most this size. */
const PIECE_CHARS = 65_536;

interface Piece {
  text: string;
  /** The lines in which it starts and ends. */
  startLine: number;
  endLine: number;
}

class PieceQueue {
  readonly pieces: Piece[] = [];
  chars = 0;

  push(piece: Piece): void {
    this.pieces.push(piece);
    this.chars += piece.text.length;
  }

  dropFirst(): void {
    this.chars -= this.pieces.shift()?.text.length ?? 0;
  }
}

export interface Window {
  /** The wanted lines and their margins. */
  text: string;
  /** The line in which `text` starts. */
  startLine: number;
  from: number;
  to: number;
  totalLines: number;
}

function countBreaks(text: string): number {
  let count = 0;
  for (let at = text.indexOf("\n"); at !== -1; at = text.indexOf("\n", at + 1)) count++;
  return count;
}

/** Takes a text of any length piece by piece, and keeps only a range of its lines with a margin around them. */
export class LineWindow {
  readonly #before = new PieceQueue();
  readonly #wanted = new PieceQueue();
  readonly #after = new PieceQueue();
  #line = 1;
  #lineHasText = false;
  /** The last line that had to go because the wanted lines were too long. */
  #lostLine = 0;

  constructor(
    private readonly range: LineRange,
    private readonly maxChars: number,
  ) {}

  add(text: string): void {
    for (let at = 0; at < text.length; at += PIECE_CHARS) this.#addPiece(text.slice(at, at + PIECE_CHARS));
  }

  finish(): Window {
    const { from, to, totalLines } = this.#measure();
    if (from > totalLines) throw new Unsendable(`is past the end, since there are ${counted(totalLines, "line")}`);
    if (this.#lostLine >= from) {
      throw new Unsendable(`is more than ${counted(this.maxChars, "character")}; name fewer lines`);
    }
    const pieces = [this.#before, this.#wanted, this.#after].flatMap((queue) => queue.pieces);
    const text = pieces.map((piece) => piece.text).join("");
    return { text, startLine: pieces[0]?.startLine ?? 1, from, to: Math.min(to, totalLines), totalLines };
  }

  /** The wanted lines, if the text ended here. */
  #measure(): { from: number; to: number; totalLines: number } {
    const totalLines = this.#lineHasText ? this.#line : this.#line - 1;
    if (!("last" in this.range)) return { ...this.range, totalLines };
    return { from: Math.max(1, totalLines - this.range.last + 1), to: Number.POSITIVE_INFINITY, totalLines };
  }

  #addPiece(text: string): void {
    const piece = { text, startLine: this.#line, endLine: this.#line + countBreaks(text) };
    this.#line = piece.endLine;
    this.#lineHasText = !text.endsWith("\n");
    const { from, to } = this.#measure();
    if (piece.startLine <= to) this.#wanted.push(piece);
    else if (this.#after.chars < MARGIN_CHARS) this.#after.push(piece);
    for (let [first] = this.#wanted.pieces; first; [first] = this.#wanted.pieces) {
      // The first and last piece may be mostly other lines.
      const isTooLong = this.#wanted.chars > this.maxChars + 2 * PIECE_CHARS;
      if (first.endLine >= from && !isTooLong) break;
      if (first.endLine >= from) this.#lostLine = first.endLine;
      this.#wanted.dropFirst();
      this.#before.push(first);
    }
    while (this.#before.chars > MARGIN_CHARS + PIECE_CHARS) this.#before.dropFirst();
  }
}
