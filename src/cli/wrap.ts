// wrap-ansi and string-width run Intl.Segmenter over any text that is not ASCII, which takes seconds on a long Chinese
// answer. Here each distinct character is measured once.
import stringWidth from "string-width";

/** A colour code, a flag, or a character with its marks and whatever is joined to it. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: colour codes take no room
const CHARACTER = /\x1b\[\d+m|\p{RI}{2}|.(?:[\p{M}\p{Emoji_Modifier}]|\u200d.)*/gsu;
const widths = new Map([["\t", 8]]);

function measureCharacter(character: string): number {
  const width = widths.get(character) ?? stringWidth(character);
  widths.set(character, width);
  return width;
}

/** Stops counting once the width is over `limit`. */
export function measure(text: string, limit: number): number {
  if (/^[ -~]*$/.test(text)) return text.length;
  let width = 0;
  for (const [character] of text.matchAll(CHARACTER)) {
    width += measureCharacter(character);
    if (width > limit) break;
  }
  return width;
}

/** Breaks at spaces, and inside a word only when it is wider than a row. */
export function wrap(text: string, columns: number): string[] {
  const rows: string[] = [];
  let row = "";
  let used = 0;
  const append = (piece: string, width: number): void => {
    if (used + width > columns) {
      rows.push(row.trimEnd());
      [row, used] = ["", 0];
    }
    row += piece;
    used += width;
  };
  for (const word of text.split(" ")) {
    if (row) [row, used] = [`${row} `, used + 1];
    const width = measure(word, columns);
    if (width <= columns) append(word, width);
    else for (const character of word.match(CHARACTER) ?? []) append(character, measureCharacter(character));
  }
  return [...rows, row.trimEnd()];
}
