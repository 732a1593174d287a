import type { Audit } from "../../runs/audit.js";
import { renderAnnotations } from "./annotations.js";
import { renderComment } from "./comment.js";
import type { Format } from "./names.js";
import { renderSarif } from "./sarif.js";

const RENDERERS = { markdown: renderComment, sarif: renderSarif, github: renderAnnotations };

/** A review in a format for other programs, from its audit record alone. */
export function renderReview(audit: Audit, format: Exclude<Format, "digest">): string {
  return RENDERERS[format](audit);
}
