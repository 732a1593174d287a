import type { VNode } from "preact";
import type { Audit, AuditSeat } from "../../../runs/audit.js";
import { pickColour } from "./run.js";

export function SeatName({ audit, seat }: { audit: Audit; seat: AuditSeat }): VNode {
  return <span class={`seat-name ${pickColour(audit, seat)}`}>{seat.label}</span>;
}
