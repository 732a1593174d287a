import type { VNode } from "preact";
import { describeChanges, describeDissent, describePositions } from "../../../report/conclusion-lines.js";
import { Failures, Warnings } from "./notices.js";
import { Decision, ReportList } from "./outcome.js";
import { Points } from "./points.js";
import type { Run } from "./run.js";
import { SeatCard } from "./seat-card.js";
import { Seats } from "./seats.js";
import { Split } from "./split.js";

export function Answers({ run }: { run: Run }): VNode {
  const { audit, report, calls } = run;
  const dissent = report.conclusions ? describeDissent(report.conclusions) : [];
  const changes = report.conclusions ? describeChanges(report.conclusions) : [];
  const synthesis = calls.findLast(({ isChair }) => isChair);
  const isTallied = audit.request?.choices !== undefined || audit.request?.short_answer;
  return (
    <>
      <Failures run={run} />
      <Points run={run} />
      {!isTallied && <ReportList audit={audit} title="Positions" lines={describePositions(report)} />}
      <div class="row">
        {isTallied && (audit.tally.length > 0 || audit.status === "running") && <Split audit={audit} />}
        {dissent.length + changes.length > 0 && (
          <div class="conclusions">
            <ReportList audit={audit} title="Dissent" lines={dissent} />
            <ReportList audit={audit} title="Who moved" lines={changes} />
          </div>
        )}
      </div>
      <Warnings run={run} />
      {synthesis && <SeatCard run={run} seat={synthesis.seat} call={synthesis} />}
      <Seats run={run} />
      <Decision audit={audit} />
    </>
  );
}
