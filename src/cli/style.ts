import { usesColour } from "./print.js";

const CODES = {
  bold: [1, 22],
  dim: [2, 22],
  red: [31, 39],
  green: [32, 39],
  yellow: [33, 39],
  cyan: [36, 39],
} as const;

export type Paint = (style: keyof typeof CODES, text: string) => string;

/** Leaves text as it is unless the stream is a terminal that wants colour. */
export function painter(stream: NodeJS.WriteStream): Paint {
  return usesColour(stream)
    ? (style, text) => `\x1b[${CODES[style][0]}m${text}\x1b[${CODES[style][1]}m`
    : (_, text) => text;
}
