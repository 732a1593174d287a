const BOX = /\\(?:boxed|fbox)\s?\{/;
const LATEX_TEXT = /\\(?:text(?:bf|it|rm)?|math(?:bf|rm))\{([^{}]*)\}/g;
/** Two stars, unless they are a power: `2**10`, `2 ** 10`. */
const BOLD = /(?!(?<=[\w)])\*\*[\w(]|(?<=[\w)] )\*\* [\w(])\*\*/g;
const WRAPPERS: readonly (readonly [string, string])[] = [
  ["`", "`"],
  ["$", "$"],
  ["\\(", "\\)"],
  ["\\[", "\\]"],
  ["*", "*"],
  ["“", "”"],
  ["「", "」"],
];

/** The contents of the first `\boxed{…}`, whose braces may nest. */
export function boxedIn(text: string): string | undefined {
  const box = BOX.exec(text);
  if (!box) return undefined;
  const start = box.index + box[0].length;
  for (let end = start, depth = 1; end < text.length; end++) {
    if (text[end] === "{") depth++;
    else if (text[end] === "}" && --depth === 0) return text.slice(start, end);
  }
  return undefined;
}

/** One line of at most `limit` characters, without the emphasis that a bold label leaves around its value. */
export function oneLine(value: string, limit: number): string {
  const line = value
    .slice(0, limit * 4)
    .replace(/\s+/g, " ")
    .replace(/^(?:[*_]{1,3}|`) /, "")
    .replace(BOLD, "")
    .replace(/ ?\|$/, "")
    .trim();
  return line.length > limit ? `${line.slice(0, limit - 1).replace(/[\ud800-\udbff]$/, "")}…` : line;
}

/** An answer without its markup and its full stop, so that equal answers are equal strings. */
export function tidyAnswer(value: string): string {
  const line = oneLine(value, 1000);
  let answer = (boxedIn(line) ?? line).replace(LATEX_TEXT, "$1").replace(/\\[dt]frac/g, "\\frac");
  for (let before = ""; before !== answer; ) {
    before = answer;
    answer = answer.replace(/(?<!\.)[.。．;]$/, "").trim();
    for (const [open, close] of WRAPPERS) {
      const inner = answer.slice(open.length, -close.length);
      const wraps = inner !== "" && answer.startsWith(open) && answer.endsWith(close);
      if (wraps && (!inner.includes(close) || inner.startsWith(open))) answer = inner.trim();
    }
  }
  return answer;
}
