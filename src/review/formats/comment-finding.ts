// One finding in a pull request's comment, in full or on one line.
import { clip } from "../../base/text.js";
import type { Audit } from "../../runs/audit.js";
import { isDismissed } from "../../runs/findings/dismissed.js";
import type { Finding } from "../../runs/findings/schema.js";
import { describeSupport, findPlace, formatPlace, listOpinions } from "./finding.js";
import { encodePath, escapeBlocks, escapeLine, formatCode } from "./markdown-text.js";

const PLACE_CHARS = 300;
const TEXT_CHARS = 3000;
const REASON_CHARS = 600;

/** A link where the review is of a pull request, and the file is one of its own. */
function renderPlace(finding: Finding, { review }: Audit): string | undefined {
  const name = formatPlace(finding);
  if (!name) return undefined;
  const code = formatCode(clip(name, PLACE_CHARS));
  const place = findPlace(finding);
  if (!review?.pull_request || !place || !review.parts.some((paths) => paths.includes(place.path))) return code;
  const { repository, head } = review.pull_request;
  return `[${code}](https://${repository}/blob/${head}/${encodePath(place.path)}${place.line ? `#L${place.line}` : ""})`;
}

function renderFix(fix: string): string {
  const startsWithCode = fix.trimStart().startsWith("```");
  return `**Fix:**${startsWithCode ? "\n\n" : " "}${escapeBlocks(fix, TEXT_CHARS)}`;
}

/** An inline comment stands at its place, and under no heading that would give its status. */
export function renderFinding(finding: Finding, audit: Audit, { isInline = false } = {}): string {
  const { id, severity, status, title, why, fix } = finding;
  const where = isInline ? status : renderPlace(finding, audit);
  return [
    `${[`**${id}**`, `**${severity}**`, ...(where ? [where] : [])].join(" · ")} · ${escapeLine(title)}`,
    why && why !== title && escapeBlocks(why, TEXT_CHARS),
    fix && renderFix(fix),
    listOpinions(finding, audit)
      .map((opinion) => `- ${escapeLine(opinion, REASON_CHARS)}`)
      .join("\n"),
    `<sub>${escapeLine(describeSupport(finding, audit))}</sub>`,
  ]
    .filter(Boolean)
    .join("\n\n");
}

/** With the reason for setting it aside, if it was. */
export function renderFindingLine(finding: Finding, audit: Audit): string {
  const { id, severity, status, title, verdicts, user } = finding;
  const objection = verdicts.find(({ verdict }) => verdict === (status === "rejected" ? "reject" : "minor"));
  const isSetAside = status === "minor" || status === "rejected";
  const reason = isDismissed(finding) ? user?.reason : isSetAside ? objection?.reason : undefined;
  const facts = [`**${id}**`, severity, renderPlace(finding, audit), escapeLine(title)].filter(Boolean);
  return `- ${facts.join(" · ")}${reason?.trim() ? `\n  - ${escapeLine(reason, REASON_CHARS)}` : ""}`;
}
