import type { VNode } from "preact";
import type { Audit, AuditSeat } from "../../../runs/audit.js";
import { pickColour } from "./run.js";

export function SeatName({ audit, seat }: { audit: Audit; seat: AuditSeat }): VNode {
  return <span class={`seat-name ${pickColour(audit, seat)}`}>{seat.label}</span>;
}

export function SeatNames({ audit, ids }: { audit: Audit; ids: readonly string[] }): VNode {
  const seats = audit.seats.filter(({ id }) => ids.includes(id));
  return (
    <>
      {seats.map((seat) => (
        <SeatName audit={audit} seat={seat} />
      ))}
    </>
  );
}
