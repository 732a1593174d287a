import type { Span } from "../spans.js";
import { isSecret, JUDGED_CHARS, repeatsName } from "./assignments.js";
import type { SecretMatch } from "./finding.js";
import { classifyName } from "./secret-names.js";
import { findTokens } from "./tokens.js";

/** A text that stands alone, with its name outside it. */
export function findWholeValue(text: string, name: string): SecretMatch[] {
  if (/^(?:proxy-|set-)?(?:authorization|cookie)$/i.test(name)) return findInHeader(text, name);
  const kind = classifyName(name);
  const value = text.slice(0, JUDGED_CHARS).trim();
  if (!kind || repeatsName(value, name) || !isSecret(value, kind)) return [];
  return [{ kind: kind === "password" ? "password" : "secret", spans: [{ start: 0, end: text.length }] }];
}

function findInHeader(value: string, name: string): SecretMatch[] {
  const lead = `${name}: `;
  const locate = ({ start, end }: Span): Span => ({ start: Math.max(0, start - lead.length), end: end - lead.length });
  return Array.from(findTokens(lead + value), ({ kind, spans }) => ({ kind, spans: spans.map(locate) }));
}
