import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { describeChanges, describeDissent, describePositions } from "../../../report/conclusion-lines.js";
import { describeWarnings } from "../../../report/run-lines.js";
import type { AuditSeat } from "../../../runs/audit.js";
import { findLatestCall } from "../../data/calls.js";
import { Choice, ProblemNote } from "../parts.js";
import { Decision, ReportList } from "./outcome.js";
import type { Run } from "./run.js";
import { SeatCard } from "./seat-card.js";
import { Split } from "./split.js";

function Seats({ run }: { run: Run }): VNode {
  const { audit, calls } = run;
  const [round, setRound] = useState<number>();
  const [alone, setAlone] = useState<string>();
  const rounds: [number | undefined, string][] = [
    [undefined, "Latest"],
    [1, "Round 1"],
    [2, "Round 2"],
  ];
  const card = (seat: AuditSeat): VNode => (
    <SeatCard
      key={seat.id}
      run={run}
      seat={seat}
      call={findLatestCall(calls, seat, round)}
      // A seat whose revision is under way, or failed, still holds its first answer.
      standing={round === undefined ? calls.findLast((call) => call.seat === seat && call.attempt.ok) : undefined}
    />
  );
  const shown = audit.seats.filter(({ id }) => id === (alone ?? id));
  return (
    <section aria-label="Seats">
      <div class="toolbar">
        {audit.planned_rounds > 1 && <Choice label="Round" options={rounds} value={round} onChoose={setRound} />}
        <Choice
          label="Seats shown"
          options={[[undefined, "All"], ...audit.seats.map(({ id, label }): [string, string] => [id, label])]}
          value={alone}
          onChoose={setAlone}
        />
      </div>
      <div class={`seats of-${shown.length}`}>{shown.map(card)}</div>
    </section>
  );
}

export function Answers({ run }: { run: Run }): VNode {
  const { audit, report, calls } = run;
  const dissent = report.conclusions ? describeDissent(report.conclusions) : [];
  const changes = report.conclusions ? describeChanges(report.conclusions) : [];
  const synthesis = calls.findLast(({ isChair }) => isChair);
  const isTallied = audit.request?.choices !== undefined || audit.request?.short_answer;
  return (
    <>
      {audit.diagnosis && <ProblemNote problem={audit.diagnosis} />}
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
      <ReportList audit={audit} title="Warnings" lines={describeWarnings(report)} class="warn" />
      {synthesis && <SeatCard run={run} seat={synthesis.seat} call={synthesis} />}
      <Seats run={run} />
      <Decision audit={audit} />
    </>
  );
}
