import type { VNode } from "preact";
import { printable } from "../../base/text.js";
import { markedPieces } from "../data/marks.js";

/** Who stood behind each label, for the seat that read or wrote a text. */
export type Cast = ReadonlyMap<string, { name: string; colour: string }>;

/** Plain text with its stand-ins marked. A seat's name is added by the style sheet, so that copying leaves it out. */
export function MarkedText({ text, cast }: { text: string; cast?: Cast | undefined }): VNode {
  return (
    <>
      {markedPieces(printable(text)).map((piece) => {
        if (piece.mark === "secret") return <mark class="secret">{piece.text}</mark>;
        if (!piece.mark || !cast) return piece.text;
        const seat = cast.get(piece.text);
        return (
          <mark class={`stand-in ${seat?.colour ?? ""}`} data-name={seat?.name}>
            {piece.text}
          </mark>
        );
      })}
    </>
  );
}
