// A review's findings as a seat reads them.
import { oneLine } from "../base/text.js";
import { redactNames } from "../privacy/names.js";
import type { Audit } from "../runs/audit.js";
import type { Finding, Place } from "../runs/findings/schema.js";
import type { RunHeader } from "../runs/header.js";
import { subjectMatter } from "./request-text.js";
import type { TableSeat } from "./stage.js";

/** Hides the seats' names in a text that one of them wrote. */
export type Redactor = (text: string, author: string) => string;

export function createRedactor(header: RunHeader, seats: readonly Pick<TableSeat, "id" | "names">[]): Redactor {
  const context = {
    seats: seats.map(({ id, names }) => ({ id, names, label: "[a reviewer]" })),
    requestText: `${subjectMatter(header)}\n${header.review?.focus ?? ""}`,
  };
  return (text, author) => redactNames(text, { ...context, author });
}

export function describePlace({ path, line }: Place): string {
  return path === undefined ? "(no place given)" : `${oneLine(path)}${line === undefined ? "" : `:${line}`}`;
}

function describeFinding(finding: Finding, redact: Redactor): string {
  const { id, status, severity, title, why, fix, found_by, verdicts, user } = finding;
  const text = redact(`${title} ${why ?? ""}${fix ? ` Suggested fix: ${fix}` : ""}`, found_by[0] ?? "");
  const remarks = [
    ...verdicts.map(({ seat, verdict, reason = "" }) => `${verdict}: ${redact(reason, seat)}`),
    ...(user ? [`${user.decision} by the change's author: ${redact(user.reason ?? "no reason given", "")}`] : []),
  ];
  return [`${id} (${status}, ${severity}): ${describePlace(finding)}: ${text}`, ...remarks].map(oneLine).join("\n  ");
}

export function describeFindings({ findings = [], fixed = [], status }: Audit, redact: Redactor): string {
  return [
    findings.map((finding) => describeFinding(finding, redact)).join("\n\n") || "There are none.",
    ...fixed.map(({ id, title }) => `${id} (fixed since the last review): ${oneLine(redact(title, ""))}`),
    ...(status === "failed" ? ["The review is incomplete: some or all of the change was not reviewed."] : []),
  ].join("\n\n");
}
