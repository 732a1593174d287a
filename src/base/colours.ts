import { stripVTControlCharacters } from "node:util";

/** A program's own colours carry no meaning for us. */
export function withoutColours(text: string): string {
  return text.includes("\x1b") ? stripVTControlCharacters(text) : text;
}
