import { convert } from "html-to-text";
import { timeBoxed } from "../process/time-boxed.js";

/** A page of endlessly nested tags takes the parser quadratic time. */
export function pageText(html: string): string {
  const options = { wordwrap: null, limits: { maxDepth: 200 }, selectors: [{ selector: "img", format: "skip" }] };
  return timeBoxed(() => convert(html, options), "The page takes too long to turn into text.");
}
