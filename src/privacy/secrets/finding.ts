import type { Span } from "../spans.js";

/** One secret. A private key has a span for each of its lines, so that masking keeps the text's shape. */
export interface SecretMatch {
  kind: string;
  spans: Span[];
}

/** For a match that ends with the secret. */
export function endingWith(match: RegExpExecArray, secret: string, kind: string): SecretMatch {
  const end = match.index + match[0].length;
  return { kind, spans: [{ start: end - secret.length, end }] };
}
