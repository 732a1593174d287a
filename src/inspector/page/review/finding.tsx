import type { VNode } from "preact";
import { printableLine } from "../../../base/text.js";
import type { Audit } from "../../../runs/audit.js";
import type { Finding, Place } from "../../../runs/findings/schema.js";
import type { FindingStatus } from "../../../runs/findings/statuses.js";
import { Sentence } from "../markdown.js";
import { Disclosure } from "../parts.js";
import type { Run } from "../run/run.js";
import { SeatNames } from "../run/seat-name.js";
import { Code } from "./code.js";

const OPEN_STATUSES: readonly FindingStatus[] = ["confirmed", "disputed", "unchecked"];
const VERDICT_WORDS = { confirm: "confirms", minor: "minor", reject: "rejects", unsure: "unsure" };

function formatPlace({ path, line }: Place): string {
  return path === undefined ? "no place given" : `${printableLine(path)}${line === undefined ? "" : `:${line}`}`;
}

function Wording({ why, fix }: Pick<Finding, "why" | "fix">): VNode {
  return (
    <>
      {why && (
        <p>
          <Sentence text={why} />
        </p>
      )}
      {fix && (
        <p>
          <strong>Fix:</strong> <Sentence text={fix} />
        </p>
      )}
    </>
  );
}

function Verdicts({ audit, finding }: { audit: Audit; finding: Finding }): VNode {
  if (finding.verdicts.length === 0)
    return <p class="aside">{audit.status === "running" ? "Not examined yet." : "No seat examined it."}</p>;
  return (
    <ul class="verdicts" aria-label="Verdicts">
      {audit.seats.map(({ id }) => {
        const { verdict, severity, reason } = finding.verdicts.find(({ seat }) => seat === id) ?? {};
        const rating = verdict === "confirm" && severity && severity !== finding.severity ? ` as ${severity}` : "";
        return (
          <li>
            <SeatNames audit={audit} ids={[id]} />{" "}
            <span class={`tag ${verdict ?? ""}`}>{verdict ? VERDICT_WORDS[verdict] + rating : "no verdict"}</span>{" "}
            {reason && <Sentence text={reason} />}
          </li>
        );
      })}
    </ul>
  );
}

function Reports({ audit, finding }: { audit: Audit; finding: Finding }): VNode {
  return (
    <ul class="reports">
      {finding.reports.map((report) => (
        <li>
          <p class="facts">
            <SeatNames audit={audit} ids={[report.seat]} />
            {report.severity && <span>{report.severity}</span>}
            <code>{formatPlace(report)}</code>
          </p>
          <p class="position">
            <Sentence text={report.title} />
          </p>
          <Wording why={report.why} fix={report.fix} />
        </li>
      ))}
    </ul>
  );
}

function Details({ run: { audit, attachments }, finding }: { run: Run; finding: Finding }): VNode {
  const { found_by, reports, duplicates, user } = finding;
  return (
    <div class="finding-body">
      <div class="stack">
        {user?.reason && (
          <p class="callout">
            <strong>{user.decision === "dismissed" ? "Dismissed" : "Accepted"}:</strong> <Sentence text={user.reason} />
          </p>
        )}
        <Wording why={finding.why} fix={finding.fix} />
      </div>
      <Code attachments={attachments} finding={finding} />
      <div class="stack">
        <p class="divider">
          <span class="names">
            {found_by.length > 0 ? "Found by" : "From the earlier review"} <SeatNames audit={audit} ids={found_by} />
            {duplicates && <span>also as {duplicates.join(", ")}</span>}
          </span>
        </p>
        <Verdicts audit={audit} finding={finding} />
        {reports.length > 1 && (
          <Disclosure summary="Each seat's wording">{() => <Reports audit={audit} finding={finding} />}</Disclosure>
        )}
      </div>
    </div>
  );
}

/** A finding that needs no action starts folded. */
export function FindingCard({ run, finding, isFixed }: { run: Run; finding: Finding; isFixed?: boolean }): VNode {
  const { id, status, severity, since, user } = finding;
  const needsAction = OPEN_STATUSES.includes(status) && user?.decision !== "dismissed";
  const summary = (
    <>
      <h3>
        <span class="id">{id}</span> <Sentence text={finding.title} />
      </h3>
      <span class="facts">
        {isFixed ? <span class="tag good">fixed</span> : <span class={`tag ${status}`}>{status}</span>}
        <span class={`tag severity ${needsAction ? severity : ""}`}>{severity}</span>
        {since === "new" && <span class="tag running">new</span>}
        {since === "open" && <span class="tag">still open</span>}
        {user && <span class="tag">{user.decision}</span>}
        <code>{formatPlace(finding)}</code>
        {finding.quote_missing && finding.found_by.length > 0 && <strong>quoted code not found</strong>}
        {finding.outside_change && !isFixed && <span>outside the changed lines</span>}
      </span>
    </>
  );
  return (
    <li class={`finding ${needsAction ? severity : ""}`} aria-label={id}>
      <Disclosure summary={summary} startsOpen={needsAction}>
        {() => <Details run={run} finding={finding} />}
      </Disclosure>
    </li>
  );
}
