import type { VNode } from "preact";
import { printable } from "../../base/text.js";
import { splitAtMarks } from "../data/marks.js";

/** Who stood behind each label, for the seat that read or wrote a text. */
export type PeerNames = ReadonlyMap<string, { name: string; colour: string }>;

/** A request may speak of a "Peer A" of its own, and then the run's labels have another word. */
function isSubjectMatter(label: string, peers: PeerNames): boolean {
  const [word] = label.split(" ");
  return !label.startsWith("[") && ![...peers.keys()].some((own) => own.startsWith(`${word} `));
}

/** Plain text with its peer labels and masked secrets marked. A seat's name is added by the style sheet, so that copying leaves it out. */
export function MarkedText({ text, peers }: { text: string; peers?: PeerNames | undefined }): VNode {
  return (
    <>
      {splitAtMarks(printable(text)).map((piece) => {
        if (piece.mark === "secret") return <mark class="secret">{piece.text}</mark>;
        if (!piece.mark || !peers || isSubjectMatter(piece.text, peers)) return piece.text;
        const seat = peers.get(piece.text);
        return (
          <mark class={`stand-in ${seat?.colour ?? ""}`} data-name={seat?.name}>
            {piece.text}
          </mark>
        );
      })}
    </>
  );
}
