import { SEAT_LABEL } from "../../privacy/labels.js";

export interface MarkedPiece {
  text: string;
  /** `seat`: a label that stands for a seat's name. `secret`: what is left of a masked secret. */
  mark?: "seat" | "secret";
}

const SECRET_MASK = /(\[masked:[a-z-]+\])/;

/** Cuts a text at each peer label and masked secret. */
export function splitAtMarks(text: string): MarkedPiece[] {
  const split = (whole: string, pattern: RegExp, mark: MarkedPiece["mark"]): MarkedPiece[] =>
    whole.split(pattern).map((part, index) => (index % 2 === 1 ? { text: part, mark } : { text: part }));
  return split(text, SECRET_MASK, "secret").flatMap((piece) =>
    piece.mark ? piece : split(piece.text, SEAT_LABEL, "seat"),
  );
}
