import { currentHost } from "../../base/host.js";
import { clip, counted, oneLine, printableLine } from "../../base/text.js";
import { removeRoutine, setEnabled } from "../../routines/manage.js";
import { formatInterval, formatLocalTime } from "../../routines/schedule.js";
import type { Firing, Routine } from "../../routines/schema.js";
import { listRoutines, type RoutineView, viewRoutine } from "../../routines/views.js";
import { renderColumns } from "../columns.js";
import { print, printJson, tell } from "../print.js";

interface RoutineOutputFlags {
  json?: boolean;
}

function describeTrigger({ trigger, time_zone }: Routine): string {
  if (trigger.type === "interval") return `every ${formatInterval(trigger.every_s)}`;
  if (trigger.type === "cron") return `cron ${trigger.cron} (${time_zone})`;
  if (trigger.type === "file") return `file ${trigger.glob}`;
  const signed = trigger.secret_env ? ` signed with $${trigger.secret_env}` : "";
  return `webhook${signed}${trigger.senders ? ` from ${trigger.senders.join(", ")}` : ""}`;
}

function describeTask({ task }: Routine): string {
  if (task.kind !== "thread") return [task.kind, task.target, ...task.args].filter(Boolean).join(" ");
  if (task.thread_id) return `a turn on thread ${task.thread_id}`;
  const { model, sandbox = "read-only" } = task.settings ?? {};
  return `a new thread on ${[task.backend, model, sandbox].filter(Boolean).join(", ")}`;
}

function describeNext({ enabled, next_at, time_zone, runs_today, max_per_day, waiting_events }: RoutineView): string {
  if (!enabled) return "disabled";
  const waiting = waiting_events > 0 ? `, ${counted(waiting_events, "event")} waiting` : "";
  const isDue = next_at === undefined || Date.parse(next_at) <= Date.now();
  if (!isDue) return formatLocalTime(next_at, time_zone);
  if (runs_today >= max_per_day) return `tomorrow (daily cap)${waiting}`;
  return next_at === undefined ? `on an event${waiting}` : "due now";
}

export function describeOutcome({ error, gate_closed }: Pick<Firing, "error" | "gate_closed">): string {
  return gate_closed ? `The gate says no: ${gate_closed}` : [error?.message, error?.hint].filter(Boolean).join(" ");
}

export function printRoutine(routine: RoutineView, { json }: RoutineOutputFlags): void {
  if (json) {
    printJson(routine);
    return;
  }
  const { firings, time_zone } = routine;
  const fields = {
    Name: routine.name,
    When: describeTrigger(routine),
    Filters: routine.filters.join(" and "),
    What: describeTask(routine),
    Prompt: clip(oneLine(routine.task.prompt ?? ""), 300),
    Folder: routine.cwd,
    Next: describeNext(routine),
    Today: `${routine.runs_today} of at most ${counted(routine.max_per_day, "run")} (${time_zone})`,
  };
  for (const [label, value] of Object.entries(fields)) if (value) print(`${label.padEnd(9)}${printableLine(value)}\n`);
  if (firings.length === 0) return;
  const table = renderColumns<Firing>(firings, [
    { heading: "STARTED", cell: ({ started_at }) => formatLocalTime(started_at, time_zone) },
    { heading: "STATUS", cell: ({ status }) => status },
    { heading: "RUN", cell: ({ run_id }) => run_id ?? "" },
    { heading: "CAUSE", cell: ({ cause }) => cause, width: 40 },
    { heading: "NOTE", cell: describeOutcome },
  ]);
  print(`\n${table}`);
}

export function list({ json }: RoutineOutputFlags): void {
  const { routines, problems } = listRoutines(currentHost());
  for (const { message } of problems) tell(`warning: ${message}`);
  if (json) printJson({ routines, problems });
  else if (routines.length === 0) tell("There are no routines. See: superbrain routine add --help");
  else {
    const table = renderColumns<RoutineView>(routines, [
      { heading: "NAME", cell: ({ name }) => name },
      { heading: "KIND", cell: ({ task }) => task.kind },
      { heading: "WHEN", cell: describeTrigger, width: 40 },
      { heading: "NEXT", cell: describeNext },
      { heading: "TODAY", cell: ({ runs_today, max_per_day }) => `${runs_today}/${max_per_day}`, align: "right" },
      { heading: "LAST", cell: ({ firings }) => firings[0]?.status ?? "" },
    ]);
    print(table);
  }
}

export function show(name: string, flags: RoutineOutputFlags): void {
  printRoutine(viewRoutine(name, currentHost()), flags);
}

export async function enable(name: string, flags: RoutineOutputFlags): Promise<void> {
  await setEnabled(name, true, currentHost());
  show(name, flags);
}

export async function disable(name: string, flags: RoutineOutputFlags): Promise<void> {
  await setEnabled(name, false, currentHost());
  show(name, flags);
}

export function remove(name: string, { json }: RoutineOutputFlags): void {
  removeRoutine(name, currentHost());
  if (json) printJson({ name, removed: true });
  else print(`Removed ${name}. Its runs are still in the history.\n`);
}
