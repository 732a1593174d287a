import type { VNode } from "preact";
import { counted } from "../../../base/text.js";
import type { Audit } from "../../../runs/audit.js";
import type { Finding } from "../../../runs/findings/schema.js";
import { FINDING_STATUSES } from "../../../runs/findings/statuses.js";
import { Choice, Panel } from "../parts.js";
import { useSetting } from "../route.js";
import { Failures, Warnings } from "../run/notices.js";
import { Decision } from "../run/outcome.js";
import type { Run } from "../run/run.js";
import { SeatCard } from "../run/seat-card.js";
import { Coverage } from "./coverage.js";
import { FindingCard } from "./finding.js";

const GROUPS = [...FINDING_STATUSES, "dismissed"];

function nameGroup({ status, user }: Finding): string {
  return user?.decision === "dismissed" ? "dismissed" : status;
}

/** Said above the findings, so that part of a review never reads as the whole. */
function Caveat({ audit: { status, findings = [] } }: { audit: Audit }): VNode | null {
  if (status === "running") {
    return (
      <p class="callout running">
        <strong>Still running.</strong> Findings appear as seats report them, and are then merged and examined.
      </p>
    );
  }
  if (status === "failed") {
    return (
      <p class="callout bad">
        <strong>This review is incomplete.</strong> Some of the change was not reviewed, and may have other defects.
      </p>
    );
  }
  return findings.length > 0 ? null : (
    <p class="callout good">
      <strong>No findings.</strong> No seat reported a defect in the files that were reviewed.
    </p>
  );
}

function FindingList({ run, findings, isFixed }: { run: Run; findings: Finding[]; isFixed?: boolean }): VNode {
  return (
    <ol class="findings">
      {findings.map((finding) => (
        <FindingCard key={`${finding.id} ${nameGroup(finding)}`} run={run} finding={finding} isFixed={isFixed} />
      ))}
    </ol>
  );
}

export function Findings({ run }: { run: Run }): VNode {
  const { audit, calls } = run;
  const { findings = [], fixed = [] } = audit;
  const groups = GROUPS.map((name) => ({
    name,
    members: findings.filter((finding) => nameGroup(finding) === name),
  })).filter(({ members }) => members.length > 0);
  const [wanted, choose] = useSetting("only", audit.id);
  const chosen = groups.find(({ name }) => name === wanted);
  const options: [string | undefined, string][] = [
    [undefined, counted(findings.length, "finding")],
    ...groups.map(({ name, members }): [string, string] => [name, `${members.length} ${name}`]),
  ];
  const summary = calls.findLast(({ isChair }) => isChair);
  return (
    <>
      <Caveat audit={audit} />
      <Failures run={run} />
      {findings.length > 0 && (
        <section aria-label="Findings">
          <div class="toolbar">
            <Choice label="Findings shown" options={options} value={chosen?.name} onChoose={choose} />
          </div>
          <FindingList run={run} findings={chosen?.members ?? groups.flatMap(({ members }) => members)} />
        </section>
      )}
      {fixed.length > 0 && (
        <Panel title="Fixed since the last review" class="bare good">
          <FindingList run={run} findings={fixed} isFixed />
        </Panel>
      )}
      <Warnings run={run} />
      {summary && <SeatCard run={run} seat={summary.seat} call={summary} />}
      {audit.status !== "running" && <Coverage audit={audit} />}
      <Decision audit={audit} />
      {findings.length > 0 && run.source !== "file" && audit.status !== "running" && (
        <p class="note">
          Record your own judgement with <code>superbrain accept</code> or{" "}
          <code>
            superbrain dismiss {audit.id} {findings[0]?.id} "reason"
          </code>
        </p>
      )}
    </>
  );
}
