import { clip, oneLine } from "../base/text.js";
import type { Attachment } from "../material/material.js";
import type { CitationFlag } from "../runs/call.js";
import { type Citation, findCitations } from "./citations/find.js";
import { comparable, findQuotations, quotedParts } from "./citations/quotations.js";
import { type SentFile, SentFiles, type Sources } from "./citations/sent-files.js";

/** Each check may read all the material, so their number is bounded. */
const MAX_CHECKS = 200;
const MAX_FLAGS = 20;

/** A name that was not sent is taken for a file only with one of these endings; `db.internal:5432` is a host. */
const SOURCE_FILE =
  /\w\.(?:[cm]?[jt]sx?|py|rb|go|rs|java|kts?|scala|swift|[ch](?:pp|xx)?|cc|cs|php|lua|dart|exs?|erl|hs|zig|sh|ps1|sql|html?|s?css|vue|svelte|json|ya?ml|toml|ini|conf|xml|proto|tf|md|rst|txt|csv)$|(?:^|\/)(?:Makefile|Dockerfile)$/;
const PRODUCT = /^(?:node|next|vue|nuxt|react|express)\.js$/i;
const WEB_PORTS = new Set([443, 3000, 5432, 8000, 8080, 8443]);

/**
 * Flags the citations of lines and the quoted code that do not match what a seat could read. `sources` looks a path
 * up in the workspace. `requestText` is the rest of what was sent, such as a stack trace in the question.
 */
export function checkCitations(
  text: string,
  sources: Sources,
  attachments: readonly Attachment[],
  requestText = "",
  { hasImages = false } = {},
): CitationFlag[] {
  const sent = new SentFiles(attachments, sources);
  const cited = findCitations(text, sent, MAX_CHECKS).map((citation) => ({
    citation,
    files: sent.matching(citation.path),
  }));
  const flags = cited.flatMap(({ citation, files }) => {
    // A screenshot can show any file and any code.
    if (hasImages && files.length === 0) return [];
    const problem = files.length > 0 ? problemWithLines(citation, files) : problemWithPath(citation, sent);
    const { written, path, first, last } = citation;
    const spellings = first === last ? [written, `${path}:${first}`, `${path}", line ${first}`] : [written];
    const repeatsMaterial = (): boolean =>
      [requestText, ...sent.texts].some((sentText) => spellings.some((spelling) => sentText.includes(spelling)));
    return problem && !repeatsMaterial() ? [{ citation: written, problem }] : [];
  });
  return [...flags, ...(hasImages ? [] : misquotations(text, sent, requestText))].slice(0, MAX_FLAGS);
}

function problemWithPath({ path, first }: Citation, sent: SentFiles): string | undefined {
  if (!SOURCE_FILE.test(path) || PRODUCT.test(path) || path.includes("...")) return undefined;
  // A bare name may be a host, or lie in any of a workspace's folders.
  if (!/[/\\]/.test(path) && (WEB_PORTS.has(first) || sent.hasWorkspace)) return undefined;
  return sent.hasWorkspace ? "no such file in the material or the workspace" : "this file was not sent";
}

function problemWithLines({ first, last }: Citation, files: SentFile[]): string | undefined {
  const holds = (file: SentFile): boolean =>
    "lines" in file
      ? first >= 1 && Math.max(first, last) <= file.lines
      : file.hunks.some(([from, to]) => first <= to && Math.max(first, last) >= from) &&
        file.hunks.some(([, to]) => last <= to);
  if (files.some(holds)) return undefined;
  const whole = files.find((file) => "lines" in file);
  const part = files.some((file) => "isExcerpt" in file) ? "excerpt" : "diff";
  if (!whole) return `the ${part} of ${files[0]?.path} does not show ${first === last ? "this line" : "these lines"}`;
  return `${whole.path} has ${whole.lines} ${whole.lines === 1 ? "line" : "lines"}`;
}

function misquotations(text: string, sent: SentFiles, requestText: string): CitationFlag[] {
  const quotedLines: string[][] = [];
  for (const { lines, path } of findQuotations(text)) {
    const isKnownFile = path !== undefined && sent.matching(path).length > 0;
    // In a workspace, a quotation from an unnamed file could come from anywhere.
    quotedLines.push(isKnownFile || !sent.hasWorkspace ? lines : []);
    if (quotedLines.length === MAX_FLAGS) break;
  }
  if (quotedLines.length === 0) return [];
  const material = comparable([requestText, ...sent.texts].join("\n"));
  let checks = 0;
  const isMissing = (part: string): boolean => checks++ < MAX_CHECKS && !material.includes(part);
  return quotedLines.flatMap((lines) => {
    const line = lines.find((quoted) => quotedParts(quoted).some(isMissing));
    return line ? [{ citation: clip(oneLine(line), 120), problem: "this quoted code is not in the material" }] : [];
  });
}
