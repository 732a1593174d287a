import type { Environment } from "../base/host.js";
import type { SecretMatch } from "./secrets/finding.js";
import { findKnown, knownSecrets } from "./secrets/known.js";
import { findNamedValues } from "./secrets/named-values.js";
import { findEncodedKeys, findPrivateKeys, findRepeatedKeyLines } from "./secrets/private-keys.js";
import { detectSyntax } from "./secrets/syntax.js";
import { findTokens } from "./secrets/tokens.js";
import { findWholeValue } from "./secrets/whole-value.js";
import { findUndecidedData } from "./secrets/yaml.js";
import { findSpans, replaceSpans, type Span, spanAt } from "./spans.js";

export interface MaskOptions {
  /** The file that the text is the whole of. Its name says how values are written in it. */
  path?: string | undefined;
  /** The key that the text is the whole value of, such as `password`. */
  name?: string | undefined;
}

export type Masker = (
  text: string,
  options?: MaskOptions,
) => { text: string; found: { kind: string; count: number }[] };

/** A mask can uncover a secret that was glued to another, so a text that changed is read again. */
const MAX_PASSES = 4;
const MASK = /\[masked:[a-z-]{1,30}\]/g;

/**
 * Replaces secrets with `[masked:KIND]`, as a best effort. The result has as many lines as the text had, JSON stays
 * valid, and masking it again changes nothing.
 */
export function createMasker(env: Environment, extraSecrets: readonly string[] = []): Masker {
  const known = knownSecrets(env, extraSecrets);
  return (original, { path, name } = {}) => {
    const syntax = detectSyntax(path);
    const counts = new Map<string, number>();
    let text = original;
    for (let pass = 0; pass < MAX_PASSES; pass++) {
      // Where two findings start together, the earlier one here names the kind.
      const findings = [
        ...findPrivateKeys(text),
        ...findEncodedKeys(text),
        ...findRepeatedKeyLines(text),
        ...findTokens(text),
        ...findKnown(text, known),
        ...findNamedValues(text, syntax),
        ...(name ? findWholeValue(text, name) : []),
      ];
      const spans = findings.length > 0 ? mergeSpans(findings, findSpans(text, MASK)) : [];
      if (spans.length === 0) break;
      for (const { kind } of new Set(spans.map(({ finding }) => finding)))
        counts.set(kind, (counts.get(kind) ?? 0) + 1);
      text = applyMasks(text, spans);
    }
    return { text, found: Array.from(counts, ([kind, count]) => ({ kind, count })) };
  };
}

/** In a text that may go on, where the lines start that only later text can show to hold a secret. */
export function findUndecidedTail(textSoFar: string): number {
  const text = textSoFar.slice(0, textSoFar.lastIndexOf("\n") + 1);
  const keyStart = text.lastIndexOf("-----BEGIN ");
  const keyIsOpen = keyStart !== -1 && !text.includes("-----END ", keyStart);
  const position = Math.min(keyIsOpen ? keyStart : text.length, findUndecidedData(text) ?? text.length);
  let lineStart = text.lastIndexOf("\n", position) + 1;
  // Lines of Base64 may be the end of a key whose first lines were left out.
  for (const line of text.slice(0, lineStart).split("\n").slice(0, -1).reverse()) {
    if (!/^[-> ]{0,40}(?:[A-Za-z\d+/]{16,}=*|[A-Za-z\d+/]+=+)\r?$/.test(line)) break;
    lineStart -= line.length + 1;
  }
  return lineStart;
}

type SecretSpan = Span & { finding: SecretMatch };

function mergeSpans(findings: SecretMatch[], masks: Span[]): SecretSpan[] {
  const spans = findings.flatMap((finding) => finding.spans.map(({ start, end }) => ({ start, end, finding })));
  const merged: SecretSpan[] = [];
  for (const span of spans.sort((a, b) => a.start - b.start)) {
    if (span.end <= (spanAt(masks, span.start)?.end ?? -1)) continue;
    const last = merged.at(-1);
    if (last && span.start < last.end) last.end = Math.max(last.end, span.end);
    else merged.push(span);
  }
  return merged;
}

function applyMasks(text: string, spans: SecretSpan[]): string {
  const masks = spans.map(({ start, end, finding }) => ({
    start,
    end,
    replacement: text.slice(start, end).replace(/[^\r\n]+/g, `[masked:${finding.kind}]`),
  }));
  return replaceSpans(text, masks);
}
