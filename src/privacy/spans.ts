export interface Span {
  start: number;
  end: number;
}

/** Finds the span that holds a position. The spans are in order and do not overlap. */
export function spanAt<Found extends Span>(spans: readonly Found[], position: number): Found | undefined {
  let low = 0;
  let high = spans.length - 1;
  while (low <= high) {
    const middle = (low + high) >> 1;
    const span = spans[middle];
    if (!span || position < span.start) high = middle - 1;
    else if (position >= span.end) low = middle + 1;
    else return span;
  }
  return undefined;
}

/** The spans are in order and do not overlap. */
export function replaceSpans(text: string, spans: readonly (Span & { replacement: string })[]): string {
  let result = "";
  let copied = 0;
  for (const { start, end, replacement } of spans) {
    result += text.slice(copied, start) + replacement;
    copied = end;
  }
  return result + text.slice(copied);
}

export function findSpans(text: string, pattern: RegExp): Span[] {
  return Array.from(text.matchAll(pattern), (match) => ({ start: match.index, end: match.index + match[0].length }));
}
