/**
 * Building blocks for rules that look around a position. Two habits keep them cheap: every repeat is bounded, so a
 * rule's cost does not grow with the text; and none uses Unicode properties, which take milliseconds to compile.
 */

/** Letters of the scripts that put spaces between words, so that a word also ends where Chinese text begins. */
export const LETTER = String.raw`a-z\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u024f\u0370-\u052f\u1e00-\u1eff`;

export type Rule = (text: string, position: number) => boolean;

export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

/** Alternatives, given as lines of `a|b|c`. */
export function anyOf(...lines: string[]): string {
  return `(?:${lines.join("|")})`;
}

/** Alternatives that must start a word; what may follow is up to the rule. */
export function stems(...lines: string[]): string {
  return `(?<![${LETTER}])${anyOf(...lines)}`;
}

export function words(...lines: string[]): string {
  return `${stems(...lines)}(?![${LETTER}])`;
}

/** Builds the expression on first use: most texts never reach most rules. */
export function lazyRegExp(source: string, flags: string): () => RegExp {
  let expression: RegExp | undefined;
  return () => {
    expression ??= new RegExp(source, flags);
    return expression;
  };
}

/** Gives the end of what matches at a position, or the position itself. */
export function extender(source: string, flags = "i"): (text: string, position: number) => number {
  const expression = lazyRegExp(source, `${flags}my`);
  return (text, position) => {
    expression().lastIndex = position;
    return position + (expression().exec(text)?.[0].length ?? 0);
  };
}

export function followedBy(source: string, flags = "i"): Rule {
  const expression = lazyRegExp(source, `${flags}my`);
  return (text, position) => {
    expression().lastIndex = position;
    return expression().test(text);
  };
}

export function precededBy(source: string, flags = "i"): Rule {
  return followedBy(`(?<=${source})`, flags);
}

export function containing(source: string, flags = "i"): (text: string) => boolean {
  const expression = lazyRegExp(source, flags);
  return (text) => expression().test(text);
}
