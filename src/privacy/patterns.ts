/**
 * Building blocks for rules that look around a position. Every repeat is bounded, so that a rule's cost does not grow
 * with the text. Compiling is the larger cost for a short text: V8 copies whatever follows an optional part or a list,
 * and Unicode properties take milliseconds. So rules come in small steps, each compiled when it is first reached.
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

type PatternStep = (text: string, position: number) => number | undefined;

/** A pattern, which ignores case, or an expression whose source is used with its own regard for case. */
type Pattern = string | RegExp;

const compiledSteps = new Map<string, RegExp>();

function step(pattern: Pattern, direction: 1 | -1): PatternStep {
  let expression: RegExp | undefined;
  const compile = (): RegExp => {
    const [source, flags] = typeof pattern === "string" ? [pattern, "imy"] : [pattern.source, "my"];
    const key = `${direction}${flags}${source}`;
    const shared = compiledSteps.get(key) ?? new RegExp(direction > 0 ? `(${source})` : `(?<=(${source}))`, flags);
    compiledSteps.set(key, shared);
    return shared;
  };
  return (text, position) => {
    expression ??= compile();
    expression.lastIndex = position;
    const length = expression.exec(text)?.[1]?.length;
    return length === undefined ? undefined : position + direction * length;
  };
}

function walk(steps: PatternStep[]): PatternStep {
  return (text, start) => {
    let position: number | undefined = start;
    for (const next of steps) {
      position = next(text, position);
      if (position === undefined) break;
    }
    return position;
  };
}

/** Gives the end of what matches at a position, or the position itself. */
export function extender(...patterns: Pattern[]): (text: string, position: number) => number {
  const forwards = walk(patterns.map((pattern) => step(pattern, 1)));
  return (text, position) => forwards(text, position) ?? position;
}

/** The patterns match one after another from the position on, and none gives back what it took. */
export function followedBy(...patterns: Pattern[]): Rule {
  const forwards = walk(patterns.map((pattern) => step(pattern, 1)));
  return (text, position) => forwards(text, position) !== undefined;
}

/** The patterns are given in reading order and match from the last, which ends at the position. */
export function precededBy(...patterns: Pattern[]): Rule {
  const backwards = walk(patterns.map((pattern) => step(pattern, -1)).reverse());
  return (text, position) => backwards(text, position) !== undefined;
}

export function anyRule(...rules: Rule[]): Rule {
  return (text, position) => rules.some((rule) => rule(text, position));
}

export function containing(source: string, flags = "i"): (text: string) => boolean {
  const expression = lazyRegExp(source, flags);
  return (text) => expression().test(text);
}
