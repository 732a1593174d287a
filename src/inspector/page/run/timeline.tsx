import type { VNode } from "preact";
import { duration, grouped, printable } from "../../../base/text.js";
import type { Attempt } from "../../../runs/audit.js";
import { hasParts } from "../../../runs/call-name.js";
import { listParts } from "../../../runs/findings/progress.js";
import type { JournalCall } from "../../data/calls.js";
import { useElapsed } from "../live.js";
import { Panel } from "../parts.js";
import { describeDuration, nameCall, pickColour, type Run } from "./run.js";
import { SeatName } from "./seat-name.js";

const TICKS = [0, 0.25, 0.5, 0.75, 1];

function describeOutcome({ running, error }: Attempt): string {
  return running ? "running" : (error?.code.replaceAll("_", " ") ?? "answered");
}

function Chart({ run }: { run: Run }): VNode {
  const { audit, calls } = run;
  const now = Date.parse(run.lastEntryAt) + useElapsed(run.lastEntryAt, run.ticking);
  const measureCall = ({ attempt }: JournalCall): number =>
    attempt.running ? now - Date.parse(attempt.started_at) : attempt.duration_ms;
  const span = Math.max(1, ...calls.map((call) => call.offsetMs + measureCall(call)));
  const share = (milliseconds: number): string => `${(100 * milliseconds) / span}%`;
  const bar = (call: JournalCall): VNode => (
    <li
      class={call.attempt.error ? "failed" : call.attempt.running ? "running" : undefined}
      style={{ left: share(call.offsetMs), width: share(measureCall(call)) }}
      title={`${nameCall(audit, call)}: ${describeOutcome(call.attempt)}, ${describeDuration(call.attempt, measureCall(call))}`}
    >
      <span>{call.attempt.error ? describeOutcome(call.attempt) : nameCall(audit, call)}</span>
      <span>· {describeDuration(call.attempt, measureCall(call))}</span>
    </li>
  );
  // A seat reviews several parts at once, so each part has a lane.
  const parts = hasParts(audit.review) ? listParts(audit) : [undefined];
  const lanes = [
    ...audit.seats.flatMap((seat) => parts.map((part) => ({ seat, part }))),
    ...(audit.chair ? [{ seat: audit.chair, part: undefined }] : []),
  ];
  return (
    <div class="chart">
      {lanes.map(({ seat, part }) => (
        <>
          <span>
            <SeatName audit={audit} seat={seat} /> {part && <small>part {part}</small>}
          </span>
          <ol class={pickColour(audit, seat)}>
            {calls.filter((call) => call.seat === seat && (!part || call.attempt.part === part)).map(bar)}
          </ol>
        </>
      ))}
      <p class="axis" aria-hidden="true">
        {TICKS.map((tick) => (
          <span>{duration(tick * span)}</span>
        ))}
      </p>
    </div>
  );
}

/** A figure that a seat did not report is a dash, never a zero. */
function Figures({
  spent,
  time,
}: {
  spent: Pick<Attempt, "usage" | "cost_usd" | "cost_estimated">;
  time: string;
}): VNode {
  const { usage, cost_usd, cost_estimated } = spent;
  return (
    <>
      <td class="right">{time}</td>
      <td class="right">{usage ? grouped(usage.input_tokens) : "–"}</td>
      <td class="right">{usage?.cached_input_tokens === undefined ? "–" : grouped(usage.cached_input_tokens)}</td>
      <td class="right">{usage ? grouped(usage.output_tokens) : "–"}</td>
      <td class="right" title={cost_estimated ? "An estimate at API rates" : undefined}>
        {cost_usd === undefined ? "–" : `${cost_estimated ? "~" : ""}$${cost_usd.toFixed(4)}`}
      </td>
    </>
  );
}

function Usage({ run: { audit, calls } }: { run: Run }): VNode {
  return (
    <table class="ledger">
      <thead>
        <tr>
          {["Seat", "Call", "Model", "Outcome"].map((title) => (
            <th scope="col">{title}</th>
          ))}
          {["Time", "Tokens in", "Cached", "Tokens out", "Cost"].map((title) => (
            <th scope="col" class="right">
              {title}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {calls.map((call) => {
          const { model, error, running } = call.attempt;
          return (
            <tr>
              <th scope="row">
                <SeatName audit={audit} seat={call.seat} />
              </th>
              <td>{nameCall(audit, call)}</td>
              <td>{printable(model ?? call.seat.model ?? "–")}</td>
              <td class="outcome">
                <span class={error ? "tag bad" : "tag"}>{describeOutcome(call.attempt)}</span>{" "}
                {printable(error?.message ?? "")}
              </td>
              <Figures spent={call.attempt} time={running ? "–" : describeDuration(call.attempt)} />
            </tr>
          );
        })}
      </tbody>
      <tfoot>
        <tr>
          <th scope="row" colSpan={4}>
            The whole run, where reported
          </th>
          <Figures spent={audit} time={duration(audit.duration_ms)} />
        </tr>
      </tfoot>
    </table>
  );
}

export function Timeline({ run }: { run: Run }): VNode {
  return (
    <>
      <Panel title="Calls">
        <Chart run={run} />
        {run.audit.resumes && <p class="aside">The time between a stop and its resume is left out.</p>}
      </Panel>
      <Panel title="Usage" class="wide">
        <Usage run={run} />
      </Panel>
    </>
  );
}
