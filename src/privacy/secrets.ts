import type { Environment } from "../base/host.js";
import { findAssignments } from "./secrets/assignments.js";
import type { Finding } from "./secrets/finding.js";
import { findKnown, knownSecrets } from "./secrets/known.js";
import { findEncodedKeys, findPrivateKeys } from "./secrets/private-keys.js";
import { findTokens } from "./secrets/tokens.js";
import { replaceSpans, type Span, spanAt, spansOf } from "./spans.js";

export interface MaskOptions {
  /** The file that the text is the whole of. Its name says how values are written in it. */
  path?: string | undefined;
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
  return (original) => {
    const counts = new Map<string, number>();
    let text = original;
    for (let pass = 0; pass < MAX_PASSES; pass++) {
      // Where two findings start together, the earlier one here names the kind.
      const findings = [
        ...findPrivateKeys(text),
        ...findEncodedKeys(text),
        ...findTokens(text),
        ...findKnown(text, known),
        ...findAssignments(text),
      ];
      const spans = findings.length > 0 ? disjointSpans(findings, spansOf(text, MASK)) : [];
      if (spans.length === 0) break;
      for (const { kind } of new Set(spans.map(({ finding }) => finding)))
        counts.set(kind, (counts.get(kind) ?? 0) + 1);
      text = masked(text, spans);
    }
    return { text, found: Array.from(counts, ([kind, count]) => ({ kind, count })) };
  };
}

type SecretSpan = Span & { finding: Finding };

function disjointSpans(findings: Finding[], masks: Span[]): SecretSpan[] {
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

function masked(text: string, spans: SecretSpan[]): string {
  const masks = spans.map(({ start, end, finding }) => ({
    start,
    end,
    replacement: text.slice(start, end).replace(/[^\r\n]+/g, `[masked:${finding.kind}]`),
  }));
  return replaceSpans(text, masks);
}
