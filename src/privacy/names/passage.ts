import { type FencedBlock, fencedBlocks, inlineCode } from "../markdown-code.js";
import { precededBy } from "../patterns.js";
import { type Span, spanAt, spansOf } from "../spans.js";

const inComment = precededBy(String.raw`(?:^[ \t]{0,16}(?:#|//|/?\*|--|<!--)| # | // )[^"\n]{0,80}`);

function holdsJson({ info, body }: FencedBlock): boolean {
  return info === "" ? /^\s*[[{]\s*["{]/.test(body) : info.toLowerCase() === "json";
}

type Test = (text: string) => boolean;

/** A text cut into pieces. Each test runs once a piece, however many names the piece holds. */
class Pieces {
  private readonly pieces: (Span & { results?: Map<Test, boolean> })[] = [];

  constructor(
    private readonly text: string,
    boundary: RegExp,
  ) {
    let start = 0;
    for (const { end } of [...spansOf(text, boundary), { end: text.length }]) {
      this.pieces.push({ start, end });
      start = end;
    }
  }

  at(position: number): Span | undefined {
    return spanAt(this.pieces, position);
  }

  passes(position: number, test: Test): boolean {
    const piece = spanAt(this.pieces, position);
    if (!piece) return false;
    piece.results ??= new Map();
    const result = piece.results.get(test) ?? test(this.text.slice(piece.start, piece.end));
    piece.results.set(test, result);
    return result;
  }
}

/**
 * `quoted` is a name that stands alone between backticks, as a model's id often does. `json` is a block that may be
 * the answer itself, or a piece of configuration.
 */
export type Setting = "prose" | "quoted" | "comment" | "json" | "code";

/** An answer, with its sentences, clauses and code marked out. */
export class Passage {
  readonly sentences: Pieces;
  readonly clauses: Pieces;
  private readonly blocks: (Span & { isJson: boolean })[];
  private readonly inline: Span[];
  private readonly urls: Span[];

  constructor(readonly text: string) {
    this.sentences = new Pieces(text, /(?<!\b(?:e\.g|i\.e|vs|Inc|Ltd|Co))[.!?][*_"”)]{0,3}\s|[\n。！？।؟]/g);
    this.clauses = new Pieces(text, /[.!?,;:]\s|[\n。！？，；]| (?:and|but|so) /g);
    this.blocks = fencedBlocks(text).map((block) => ({ ...block, isJson: holdsJson(block) }));
    this.inline = inlineCode(text);
    this.urls = spansOf(text, /:\/\/[!-(*-;=?-~]+/g);
  }

  settingOf({ start, end }: Span): Setting {
    if (spanAt(this.urls, start)) return "code";
    const block = spanAt(this.blocks, start);
    if (block?.isJson) return "json";
    if (block) return inComment(this.text, start) ? "comment" : "code";
    const code = spanAt(this.inline, start);
    if (!code) return "prose";
    return code.start === start - 1 && code.end === end + 1 ? "quoted" : "code";
  }
}
