// A review's findings as a seat reads them.
import { oneLine } from "../base/text.js";
import { redactNames } from "../privacy/names.js";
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

export function describeFindings(findings: readonly Finding[], redact: Redactor): string {
  const lines = findings.map((finding) => {
    const text = redact(`${finding.title} ${finding.why ?? ""}`, finding.found_by[0] ?? "");
    const reasons = finding.verdicts.map(
      ({ seat, verdict, reason = "" }) => `\n  ${verdict}: ${oneLine(redact(reason, seat))}`,
    );
    return `${finding.id} (${finding.status}, ${finding.severity}): ${describePlace(finding)}: ${oneLine(text)}${reasons.join("")}`;
  });
  return lines.join("\n\n") || "There are none.";
}
