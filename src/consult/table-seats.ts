import type { Host } from "../base/host.js";
import { priceCall } from "../seats/prices/call-cost.js";
import type { Seat } from "../seats/seat.js";
import type { Plan } from "../table/plan.js";
import { createSeatMasker, listSeatNames } from "../table/seating.js";
import type { TableSeat } from "../table/stage.js";
import { createBackend } from "./backends.js";
import { withoutBaseline } from "./baseline.js";
import { forbiddenPaths } from "./table-plan.js";

/** Gives each of a plan's seats its backend. Nothing starts yet. */
export async function prepareSeats(plan: Plan, host: Host): Promise<{ seats: TableSeat[]; chair?: TableSeat }> {
  const { header, baseline } = plan;
  const prepare = async (seat: Seat, follows: string | undefined): Promise<TableSeat> => {
    const backend = await createBackend(seat, {
      host: { ...host, env: withoutBaseline(host.env, header.baseline?.sha256, baseline) },
      maxOutputBytes: plan.limits.max_output_bytes,
      workspace: header.workspace,
      run: { ...header, follows },
      withheld: { paths: forbiddenPaths(baseline, host), sha256: header.baseline?.sha256 },
    });
    const instructions = seat.instructions && createSeatMasker([seat, ...plan.seats], host)(seat.instructions).text;
    const { id, label, timeout_s: timeoutS } = seat;
    return {
      id,
      label,
      names: listSeatNames(seat),
      backend,
      instructions,
      timeoutS,
      priceCall: (prompt, ending) => priceCall(seat, host.env, prompt, ending),
    };
  };
  return {
    seats: await Promise.all(plan.seats.map((seat) => prepare(seat, header.follows))),
    // The chair starts afresh, even if it is also a seat.
    chair: plan.chair && (await prepare(plan.chair, undefined)),
  };
}
