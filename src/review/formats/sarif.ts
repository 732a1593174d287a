// A review as a SARIF 2.1.0 log, within the subset that GitHub's code scanning takes.
import { printable } from "../../base/text.js";
import { VERSION } from "../../base/version.js";
import type { Audit } from "../../runs/audit.js";
import { isDismissed } from "../../runs/findings/dismissed.js";
import type { Finding } from "../../runs/findings/schema.js";
import { chooseLevel, describeFinding, findPlace, formatPlace } from "./finding.js";
import { encodePath, escapeBlocks } from "./markdown-text.js";
import { describeOutcome } from "./outcome.js";

const SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

function defineRule(id: string, name: string, summary: string, description: string, help: string): object {
  return {
    id,
    name,
    shortDescription: { text: summary },
    fullDescription: { text: description },
    help: { text: help },
  };
}

/** An alert's identity includes its rule, so the rule depends on nothing that the next review may judge differently. */
const RULES = [
  defineRule(
    "finding",
    "ReviewFinding",
    "Defect found in review",
    "A model that reviewed the change reported a defect, and the message says what the other models made of it.",
    "Check the trigger that the message describes. If it cannot happen, dismiss the finding.",
  ),
  defineRule(
    "incomplete",
    "IncompleteReview",
    "Incomplete review",
    "Some or all of the change was not reviewed, so the absence of other results means nothing.",
    "Finish the review with superbrain resume.",
  ),
];

/** Even in plain text, SARIF reads "[text](target)" as a link and braces as placeholders. */
function buildMessage(paragraphs: string[]): object {
  const doubleBraces = (text: string): string => text.replace(/[{}]/g, "$&$&");
  return {
    text: doubleBraces(printable(paragraphs.join("\n\n")).replaceAll("](", "] (")),
    markdown: doubleBraces(paragraphs.map((paragraph) => escapeBlocks(paragraph)).join("\n\n")),
  };
}

function buildLocations(path: string | undefined, line = 1): object[] {
  if (path === undefined) return [];
  return [{ physicalLocation: { artifactLocation: { uri: encodePath(path) }, region: { startLine: line } } }];
}

/** GitHub reads only the second key. */
function buildFingerprints(fingerprint: string): object {
  return { "superbrain/v1": fingerprint, primaryLocationLineHash: fingerprint };
}

function buildResult(finding: Finding, audit: Audit): object {
  const { id, status, severity, found_by, since, user } = finding;
  const place = findPlace(finding);
  // GitHub refuses a whole log over one result with no location.
  const path = place?.path ?? audit.review?.parts[0]?.[0];
  const about = formatPlace(finding) ?? "the change as a whole";
  return {
    ruleId: "finding",
    level: chooseLevel(finding),
    message: buildMessage([
      ...describeFinding(finding, audit),
      ...(place ? [] : [`It is about ${about}, not this line.`]),
    ]),
    locations: buildLocations(path, place?.line),
    partialFingerprints: buildFingerprints(finding.fingerprint),
    baselineState: since && (since === "new" ? "new" : "unchanged"),
    suppressions: isDismissed(finding) ? [{ kind: "external", status: "accepted", justification: user?.reason }] : [],
    properties: { id, status, severity, found_by },
  };
}

export function renderSarif(audit: Audit): string {
  const { isWhole, coverage, shortfall } = describeOutcome(audit);
  const missed = audit.coverage?.not_reviewed ?? [];
  const trouble = shortfall && { level: isWhole ? "warning" : "error", message: buildMessage([shortfall, coverage]) };
  const notifications = missed.map(({ path, reason }) => ({
    level: "note",
    message: buildMessage([`Not reviewed: ${path} ${reason}.`]),
  }));
  const paths = audit.review?.parts.flat() ?? [];
  // Many readers count the results and ignore the invocation.
  const incomplete = {
    ruleId: "incomplete",
    ...trouble,
    locations: buildLocations(paths.find((path) => !audit.coverage?.reviewed.includes(path)) ?? paths[0]),
    partialFingerprints: buildFingerprints("incomplete"),
    suppressions: [],
  };
  const findings = (audit.findings ?? []).filter(({ status }) => status !== "rejected");
  const run = {
    tool: { driver: { name: "SuperBrain", version: VERSION, rules: RULES } },
    invocations: [
      { executionSuccessful: isWhole, toolExecutionNotifications: [...(trouble ? [trouble] : []), ...notifications] },
    ],
    results: [...(isWhole ? [] : [incomplete]), ...findings.map((finding) => buildResult(finding, audit))],
    properties: { id: audit.id, status: audit.status },
  };
  // Printed to a workflow's log, "##[" would start a command.
  const log = JSON.stringify({ $schema: SCHEMA, version: "2.1.0", runs: [run] }, null, 2).replaceAll(
    "##[",
    "##\\u005b",
  );
  return `${printable(log)}\n`;
}
