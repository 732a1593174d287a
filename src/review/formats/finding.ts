// What every format says about one finding, as plain text.
import { clip, listed } from "../../base/text.js";
import type { Audit } from "../../runs/audit.js";
import { isDismissed } from "../../runs/findings/dismissed.js";
import { listOtherPlaces } from "../../runs/findings/other-places.js";
import type { Finding } from "../../runs/findings/schema.js";

export type Level = "error" | "warning" | "note";

const LEVELS = { critical: "error", high: "error", medium: "warning", low: "note" } as const;
const VERDICT_VERBS = { confirm: "confirms it", minor: "finds it minor", reject: "rejects it", unsure: "is unsure" };

/** Whether the author should look at it. */
export function needsAttention(finding: Finding): boolean {
  return !isDismissed(finding) && finding.status !== "minor" && finding.status !== "rejected";
}

/** Only a finding that can close a gate is an error. */
export function chooseLevel(finding: Finding): Level {
  const level = needsAttention(finding) ? LEVELS[finding.severity] : "note";
  return finding.status === "disputed" && level === "error" ? "warning" : level;
}

/** Where a tool may point. A model may name a path outside the repository, or a line that lacks the code it quotes. */
export function findPlace({ path, line, quote_missing }: Finding): { path: string; line?: number } | undefined {
  if (!path || /^[/~]|^\w+:[/\\]|(?:^|\/)\.\.(?:\/|$)/.test(path)) return undefined;
  return line === undefined || line < 1 || quote_missing ? { path } : { path, line };
}

export function formatPlace({ path, line }: Finding): string | undefined {
  return path && line !== undefined ? `${path}:${line}` : path;
}

function findLabel({ seats }: Audit, id: string): string {
  return seats.find((seat) => seat.id === id)?.label ?? id;
}

/** Who stands behind a finding, and what is doubtful about its place. */
export function describeSupport(finding: Finding, audit: Audit): string {
  const name = (ids: string[]): string => listed(ids.map((id) => findLabel(audit, id)));
  const confirmers = finding.verdicts.filter(({ verdict }) => verdict === "confirm").map(({ seat }) => seat);
  const others = listOtherPlaces(finding);
  return [
    finding.found_by.length > 0 && `Found by ${name(finding.found_by)}.`,
    finding.status === "confirmed" && `Confirmed by ${name(confirmers)}.`,
    finding.status === "unchecked" && "No seat has confirmed or refuted it.",
    others.length > 0 && `Also reported at ${clip(listed(others), 300)}.`,
    finding.since === "open" && "Still open from the last review.",
    finding.since === "new" && "New since the last review.",
    finding.quote_missing
      ? "The code that it quotes was not found."
      : finding.outside_change && "It lies outside the changed lines.",
  ]
    .filter(Boolean)
    .join(" ");
}

/** The seats' reasons, where they differ. Agreement needs none. */
export function listOpinions({ status, verdicts }: Finding, audit: Audit): string[] {
  return verdicts
    .filter(({ verdict }) => status !== "confirmed" || verdict === "reject" || verdict === "minor")
    .map(
      ({ seat, verdict, reason }) =>
        `${findLabel(audit, seat)} ${VERDICT_VERBS[verdict]}${reason ? `: ${reason}` : "."}`,
    );
}

/** The whole finding, in paragraphs. */
export function describeFinding(finding: Finding, audit: Audit): string[] {
  const { title, why, fix } = finding;
  const paragraphs = [title, why !== title && why, fix && `Fix: ${fix}`, describeSupport(finding, audit)];
  return [...paragraphs, ...listOpinions(finding, audit)].flatMap((paragraph) => paragraph || []);
}
