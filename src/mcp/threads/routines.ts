import type { Host } from "../../base/host.js";
import { isWithin, resolveRealPath } from "../../material/paths.js";
import { listRoutines, type RoutineView } from "../../routines/views.js";
import type { Json } from "./json-tool.js";

const LISTED = 5;

function describeNextRun({ name, task, trigger, time_zone, next_at, firings }: RoutineView): Json {
  return {
    name,
    kind: task.kind,
    scheduleType: trigger.type,
    intervalSeconds: trigger.type === "interval" ? trigger.every_s : undefined,
    cron: trigger.type === "cron" ? trigger.cron : undefined,
    timezone: time_zone,
    nextRunAt: next_at ?? null,
    lastStatus: firings[0]?.status ?? null,
  };
}

/** The routines that work under the root, as Super Agents reports its own. */
export function summariseRoutines(host: Host): Json {
  const routines = listRoutines(host).routines.filter(({ cwd }) => isWithin(host.cwd, resolveRealPath(cwd)));
  const enabled = routines.filter((routine) => routine.enabled);
  const dueAt = ({ next_at }: RoutineView): number => (next_at ? Date.parse(next_at) : Number.MAX_SAFE_INTEGER);
  const soonest = enabled.sort((a, b) => dueAt(a) - dueAt(b)).slice(0, LISTED);
  return { count: routines.length, enabledCount: enabled.length, nextRuns: soonest.map(describeNextRun) };
}
