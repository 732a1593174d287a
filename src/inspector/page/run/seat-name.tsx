import type { VNode } from "preact";
import type { Audit, AuditSeat } from "../../../runs/audit.js";
import { colourOf } from "./run.js";

export function SeatName({ audit, seat }: { audit: Audit; seat: AuditSeat }): VNode {
  return <span class={`seat-name ${colourOf(audit, seat)}`}>{seat.label}</span>;
}
