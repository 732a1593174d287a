import { readErrorMessage } from "../base/errors.js";
import type { Host } from "../base/host.js";
import { isLocked } from "../runs/lock.js";
import { listDeliveries } from "./inbox.js";
import { settleFiring } from "./outcome.js";
import { countRunsToday } from "./schedule.js";
import type { Firing, Routine } from "./schema.js";
import { findRoutineFolder, listRoutineNames, readRoutine, readState } from "./store.js";

export interface RoutineView extends Routine {
  /** For an enabled routine with a schedule. In the past when it is due. */
  next_at: string | undefined;
  runs_today: number;
  /** Webhook deliveries that have not fired yet. */
  waiting_events: number;
  /** The newest first. */
  firings: Firing[];
}

export function viewRoutine(name: string, host: Host): RoutineView {
  const folder = findRoutineFolder(name, host);
  const routine = readRoutine(folder);
  const state = readState(folder);
  const isHeld = isLocked(folder);
  return {
    ...routine,
    next_at: routine.enabled ? state.next_at : undefined,
    runs_today: countRunsToday(routine, state, new Date()),
    waiting_events: listDeliveries(folder).filter((key) => !state.deliveries?.includes(key)).length,
    firings: state.firings.map((firing) => {
      const settled = settleFiring(routine.name, firing, host);
      // A sweep that holds the routine may not have begun its run yet.
      return isHeld && settled.run_id === undefined ? firing : settled;
    }),
  };
}

/** One routine that cannot be read does not hide the others. */
export function listRoutines(host: Host): { routines: RoutineView[]; problems: { name: string; message: string }[] } {
  const listing: ReturnType<typeof listRoutines> = { routines: [], problems: [] };
  for (const name of listRoutineNames(host)) {
    try {
      listing.routines.push(viewRoutine(name, host));
    } catch (error) {
      listing.problems.push({ name, message: readErrorMessage(error) });
    }
  }
  return listing;
}
