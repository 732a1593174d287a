import type { VNode } from "preact";
import { clip, duration, printable } from "../../../base/text.js";
import { line } from "../../../report/document.js";
import { describeCoverage } from "../../../report/finding-lines.js";
import { describeAttendance, describeNotes } from "../../../report/run-lines.js";
import { useElapsed } from "../live.js";
import { StatusBadge, When } from "../parts.js";
import { linkTo } from "../route.js";
import { ReportLine } from "./outcome.js";
import type { Run } from "./run.js";

const TITLE_CHARS = 280;

function Clock({ run }: { run: Run }): VNode {
  return <span>{duration(run.audit.duration_ms + useElapsed(run.lastEntryAt, run.ticking))}</span>;
}

function Summary({ run: { audit, report } }: { run: Run }): VNode {
  if (audit.kind !== "consultation" && audit.kind !== "review") return <span class="tag">{audit.kind}</span>;
  const attendance = describeAttendance(report, "label");
  return (
    <span>
      <ReportLine audit={audit} line={audit.review ? line`${describeCoverage(report)}; ${attendance}` : attendance} />
    </span>
  );
}

export function Heading({ run }: { run: Run }): VNode {
  const { audit, report, source } = run;
  const { demo, stopped, resumed, verdict } = describeNotes(report);
  const renderLink = (id: string): VNode | string => (source === "file" ? id : <a href={linkTo(id)}>{id}</a>);
  return (
    <header class="heading">
      <p class="headline" role="status">
        <StatusBadge status={audit.status} />
        <Summary run={run} />
      </p>
      <h1>{printable(clip(audit.question, TITLE_CHARS))}</h1>
      <p class="facts">
        <When at={audit.started_at} />
        <Clock run={run} />
        <span class="id">{audit.id}</span>
        {audit.follows && <span>follows {renderLink(audit.follows)}</span>}
        {audit.review?.continues && <span>continues {renderLink(audit.review.continues)}</span>}
        {audit.question.length > TITLE_CHARS && <a href={linkTo(audit.id, "request")}>the whole question</a>}
        {source === "file" && audit.status === "running" && <strong>saved before the run ended</strong>}
      </p>
      {[demo, stopped, resumed, verdict].map(
        (note) =>
          note && (
            <p class="note">
              <ReportLine audit={audit} line={note} />
            </p>
          ),
      )}
    </header>
  );
}
