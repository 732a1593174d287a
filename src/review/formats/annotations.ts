// A review as the commands that make GitHub Actions annotate a workflow run.
import { clip, printable } from "../../base/text.js";
import { defuseWorkflowCommands } from "../../base/workflow-commands.js";
import type { Audit } from "../../runs/audit.js";
import { isDismissed } from "../../runs/findings/dismissed.js";
import type { Finding } from "../../runs/findings/schema.js";
import { chooseLevel, describeFinding, findPlace, type Level } from "./finding.js";
import { describeOutcome } from "./outcome.js";

/** The runner cuts a longer message. */
const MAX_MESSAGE_CHARS = 4096;
const MAX_FILES_NAMED = 20;

function encode(text: string, special: RegExp): string {
  return defuseWorkflowCommands(printable(text)).replace(special, encodeURIComponent);
}

function formatCommand(level: Level, properties: Record<string, string | number | undefined>, lines: string[]): string {
  const pairs = Object.entries(properties).flatMap(([name, value]) =>
    value === undefined ? [] : `${name}=${encode(String(value), /[%\n:,]/g)}`,
  );
  const message = encode(clip(lines.join("\n").replace(/[\u2028\u2029]/g, "\n"), MAX_MESSAGE_CHARS), /[%\n]/g);
  return `::${level === "note" ? "notice" : level} ${pairs.join(",")}::${message}\n`;
}

function annotateOutcome(audit: Audit): string {
  const { isWhole, counts, coverage, shortfall } = describeOutcome(audit);
  const missed = (audit.coverage?.not_reviewed ?? []).slice(0, MAX_FILES_NAMED);
  return formatCommand(
    isWhole ? (shortfall ? "warning" : "note") : "error",
    { title: `SuperBrain review: ${counts}` },
    [
      // The log shows the message without its title.
      `SuperBrain review: ${counts}. ${coverage}`,
      ...(shortfall ? [shortfall] : []),
      ...missed.map(({ path, reason }) => `Not reviewed: ${path} ${reason}.`),
    ],
  );
}

function annotateFinding(finding: Finding, audit: Audit): string {
  const { id, status, severity } = finding;
  const place = findPlace(finding);
  const properties = { file: place?.path, line: place?.line, title: `SuperBrain ${id}: ${severity}, ${status}` };
  return formatCommand(chooseLevel(finding), properties, describeFinding(finding, audit));
}

/** GitHub shows only a step's first ten annotations of each level, so the outcome comes first and the rest by rank. */
export function renderAnnotations(audit: Audit): string {
  const shown = (audit.findings ?? []).filter((finding) => finding.status !== "rejected" && !isDismissed(finding));
  return [annotateOutcome(audit), ...shown.map((finding) => annotateFinding(finding, audit))].join("");
}
