import type { VNode } from "preact";
import { counted } from "../../../base/text.js";
import { describeUncounted } from "../../../report/point-lines.js";
import { findRound } from "../../../runs/answers.js";
import type { Audit, AuditSeat } from "../../../runs/audit.js";
import type { Point } from "../../../runs/points/schema.js";
import { POINT_STATUSES } from "../../../runs/points/statuses.js";
import { Sentence } from "../markdown.js";
import { Disclosure, Panel } from "../parts.js";
import { ReportLine } from "./outcome.js";
import { namePeers, type Run } from "./run.js";
import { SeatName, SeatNames } from "./seat-name.js";

const TITLES = { agreed: "Agreed", contested: "Contested", open: "Open", rejected: "Rejected" };
const VERDICTS = {
  agree: { sign: "✓", verb: "agrees" },
  disagree: { sign: "✕", verb: "disagrees" },
  unsure: { sign: "?", verb: "is unsure" },
};

function findVerdict({ verdicts }: Point, { id }: AuditSeat): Point["verdicts"][number] | undefined {
  return verdicts.find(({ seat }) => seat === id);
}

function Cell({ point, seat }: { point: Point; seat: AuditSeat }): VNode {
  const verdict = findVerdict(point, seat)?.verdict;
  const name = `${seat.label} ${verdict ? VERDICTS[verdict].verb : "gave no verdict"}`;
  return (
    <td>
      <span class={`verdict ${verdict ?? ""}`} role="img" aria-label={name} title={name}>
        {verdict ? VERDICTS[verdict].sign : "–"}
      </span>
      {point.raised_by.includes(seat.id) && <small>raised</small>}
    </td>
  );
}

function Reason({ audit, point, seat }: { audit: Audit; point: Point; seat: AuditSeat }): VNode | null {
  const { verdict, reason } = findVerdict(point, seat) ?? {};
  if (!verdict || !reason) return null;
  return (
    <p class="reason">
      <SeatName audit={audit} seat={seat} /> {VERDICTS[verdict].verb}:{" "}
      <Sentence text={reason} peers={namePeers(audit, findRound(seat, 2))} />
    </p>
  );
}

function Row({ audit, point }: { audit: Audit; point: Point }): VNode {
  const { id, text, duplicates = [] } = point;
  const renderWordings = (): VNode[] =>
    duplicates.map((twin) => (
      <p class="reason">
        <SeatNames audit={audit} ids={[twin.seat]} /> ({twin.id}): <Sentence text={twin.text} />
      </p>
    ));
  return (
    <tr>
      <th scope="row">
        <span class="id">{id}</span>
        <Sentence text={text} />
        {audit.seats.map((seat) => (
          <Reason audit={audit} point={point} seat={seat} />
        ))}
        {duplicates.length > 0 && (
          <Disclosure summary={counted(duplicates.length, "other wording")}>{renderWordings}</Disclosure>
        )}
      </th>
      {audit.seats.map((seat) => (
        <Cell point={point} seat={seat} />
      ))}
    </tr>
  );
}

/** While verdicts are still to come, a point that two seats agree with is not yet agreed. */
function groupPoints({ status, points = [] }: Audit): { name: string; title: string; members: Point[] }[] {
  const groups =
    status === "running"
      ? [{ name: status, title: "So far", members: points }]
      : POINT_STATUSES.map((name) => ({
          name,
          title: TITLES[name],
          members: points.filter((point) => point.status === name),
        }));
  return groups.filter(({ members }) => members.length > 0);
}

/** An open question's points, by each seat's verdict. */
export function Points({ run: { audit, report } }: { run: Run }): VNode | null {
  const groups = groupPoints(audit);
  const uncounted = report.conclusions ? describeUncounted(report, report.conclusions) : [];
  if (groups.length + uncounted.length === 0) return null;
  return (
    <Panel title="Points" class="points">
      {groups.length > 0 && (
        <table>
          <thead>
            <tr>
              <td>✓ agrees, ✕ disagrees, ? unsure</td>
              {audit.seats.map((seat) => (
                <th scope="col">
                  <SeatName audit={audit} seat={seat} />
                </th>
              ))}
            </tr>
          </thead>
          {groups.map(({ name, title, members }) => (
            <tbody key={name}>
              <tr class="group">
                <th scope="rowgroup" colSpan={audit.seats.length + 1}>
                  <span class={`tag ${name}`}>
                    {title} · {members.length}
                  </span>
                </th>
              </tr>
              {members.map((point) => (
                <Row key={point.id} audit={audit} point={point} />
              ))}
            </tbody>
          ))}
        </table>
      )}
      {uncounted.map((line) => (
        <p class="aside">
          <ReportLine audit={audit} line={line} />
        </p>
      ))}
    </Panel>
  );
}
