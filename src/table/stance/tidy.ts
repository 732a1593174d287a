import { oneLine } from "../../base/text.js";

const BOX = /\\(?:boxed|fbox)\s?\{/;
const LATEX_TEXT = /\\(?:text(?:bf|it|rm)?|math(?:bf|rm))\{([^{}]*)\}/g;
const WRAPPERS: readonly (readonly [string, string])[] = [
  ["`", "`"],
  ["$", "$"],
  ["\\(", "\\)"],
  ["\\[", "\\]"],
  ["**", "**"],
  ["*", "*"],
  ["“", "”"],
  ["「", "」"],
];

/** The contents of the first `\boxed{…}`, whose braces may nest. */
export function readBoxed(text: string): string | undefined {
  const box = BOX.exec(text);
  if (!box) return undefined;
  const start = box.index + box[0].length;
  for (let end = start, depth = 1; end < text.length; end++) {
    if (text[end] === "{") depth++;
    else if (text[end] === "}" && --depth === 0) return text.slice(start, end);
  }
  return undefined;
}

/** An answer without its markup and its full stop, so that equal answers are equal strings. */
export function tidyAnswer(value: string): string {
  const line = oneLine(value.slice(0, 1000));
  let answer = (readBoxed(line) ?? line).replace(LATEX_TEXT, "$1").replace(/\\[dt]frac/g, "\\frac");
  for (let before = ""; before !== answer; ) {
    before = answer;
    answer = answer.replace(/(?<!\.)[.。．;]$/, "").trim();
    for (const [open, close] of WRAPPERS) {
      const inner = answer.slice(open.length, -close.length);
      const wraps = inner !== "" && answer.startsWith(open) && answer.endsWith(close);
      const isGlob = open.startsWith("*") && /^\*?[/.]|\/\*?$/.test(inner);
      if (!wraps || isGlob || inner.includes(close)) continue;
      answer = inner.trim();
      // Code is the answer as it stands, stars and all.
      if (open === "`") return answer;
    }
  }
  return answer;
}
