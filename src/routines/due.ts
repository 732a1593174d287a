import type { Host } from "../base/host.js";
import { findFailedFilter } from "./filters.js";
import { listDeliveries, readDelivery } from "./inbox.js";
import { findNextTime } from "./schedule.js";
import type { Routine, RoutineState } from "./schema.js";
import { describeFileEvent, listWatchedFiles } from "./watched-files.js";

const REMEMBERED_DELIVERIES = 1000;

/** Something that makes a routine due. */
export interface DueEvent {
  cause: string;
  /** What the models read. Only files and webhooks have any. */
  text?: string | undefined;
  /** A filter refused it, so it is only noted. */
  isFiltered?: boolean;
  /** Once this is saved to the state, the event cannot fire again. */
  handled: Partial<RoutineState>;
}

async function findChangedFile(
  glob: string,
  filters: readonly string[],
  state: RoutineState,
  host: Host,
): Promise<DueEvent | undefined> {
  const files = await listWatchedFiles(glob, host);
  const known = new Map(state.files);
  const present = new Set(files.map(({ path }) => path));
  const handled = new Map([...known].filter(([path]) => present.has(path)));
  const changed = files.filter(({ path, mtimeMs }) => known.get(path) !== mtimeMs);
  for (const file of changed) {
    const { cause, payload, text } = await describeFileEvent(file, known.has(file.path) ? "modified" : "created", host);
    handled.set(file.path, file.mtimeMs);
    if (findFailedFilter(filters, payload) === undefined) return { cause, text, handled: { files: [...handled] } };
  }
  return changed.length > 0 ? { cause: "file", isFiltered: true, handled: { files: [...handled] } } : undefined;
}

function findDelivery(folder: string, { deliveries = [] }: RoutineState): DueEvent | undefined {
  for (const key of listDeliveries(folder).filter((waiting) => !deliveries.includes(waiting))) {
    const delivery = readDelivery(folder, key);
    if (delivery) return { ...delivery, handled: { deliveries: [...deliveries, key].slice(-REMEMBERED_DELIVERIES) } };
  }
  return undefined;
}

/** The oldest event that has not been handled. It changes nothing. `host` works in the routine's folder. */
export async function findDueEvent(
  folder: string,
  routine: Routine,
  state: RoutineState,
  host: Host,
): Promise<DueEvent | undefined> {
  const { trigger, filters } = routine;
  if (trigger.type === "file") return findChangedFile(trigger.glob, filters, state, host);
  if (trigger.type === "webhook") return findDelivery(folder, state);
  const now = new Date();
  if (state.next_at === undefined || new Date(state.next_at) > now) return undefined;
  const next = await findNextTime(routine, new Date(state.next_at), now);
  return { cause: "schedule", handled: { next_at: next?.toISOString() } };
}
