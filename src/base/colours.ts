import { stripVTControlCharacters } from "node:util";

/** Removes terminal escape sequences. */
export function withoutColours(text: string): string {
  return text.includes("\x1b") ? stripVTControlCharacters(text) : text;
}
