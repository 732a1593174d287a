import { counted, duration, oneLine } from "../../base/text.js";
import type { ProgressEvent } from "../../seats/events.js";
import type { ListedThread, PendingRequest } from "../../seats/session/thread.js";
import type { ShownThread, ShownTurn } from "./compact.js";

/** Set off from our own lines, so that no text can pass for one of them. */
function quoted(text: string, mark: string): string[] {
  return text
    ? text
        .trimEnd()
        .split(/\r?\n/)
        .map((line) => `${mark} ${line}`.trimEnd())
    : [];
}

export function describeState({ status, live, stale, queue }: ListedThread): string {
  return [status, live && "live", stale && "silent for over 10 min", queue.length > 0 && `${queue.length} queued`]
    .filter(Boolean)
    .join(", ");
}

export function requestLines({ id, kind, summary, diff = "", questions = [], expires_at }: PendingRequest): string[] {
  const left = duration(Math.max(0, Date.parse(expires_at) - Date.now()));
  const asked = questions.map(({ question, options }) =>
    options.length > 0 ? `${question} (${options.join(" | ")})` : question,
  );
  const reply = kind === "approval" ? "accept" : questions.map(() => "ANSWER").join(" ");
  return [
    `Waiting for ${kind === "approval" ? "an approval" : "an answer"}, to be declined in ${left}:`,
    ...quoted(asked.join("\n") || summary, "  |"),
    ...quoted(diff, "  |"),
    ...[reply, "decline"].map((words) => `  superbrain thread answer ${id} ${words}`),
  ];
}

export function errorLines({ error }: ShownTurn): string[] {
  return error ? [`${error.code}: ${error.message}`, error.hint] : [];
}

export function truncationLines(thread: ListedThread, { id, truncated }: ShownTurn): string[] {
  return truncated ? [`The whole answer: superbrain thread read ${thread.id} --turn ${id} --full`] : [];
}

function eventLine(event: ProgressEvent): string | undefined {
  switch (event.type) {
    case "steered":
      return `steered: ${event.text}`;
    case "tool_call":
      return `tool: ${event.name} ${JSON.stringify(event.input) ?? ""}`;
    case "tool_result":
      return `${event.is_error ? "tool failed" : "tool result"}: ${event.output}`;
    case "command":
      return `exit ${event.exit_code}: ${event.output}`;
    case "file_change":
      return `${event.kind}: ${event.path}`;
    case "request":
      return `asked: ${event.summary}`;
    case "request_settled":
      return `request ${event.outcome}`;
    case "notice":
      return event.message;
    default:
      return undefined;
  }
}

export function turnLines(thread: ListedThread, turn: ShownTurn): string[] {
  const ended = turn.finished_at ?? (turn.status === "unknown" ? turn.last_event_at : new Date().toISOString());
  const took = duration(Date.parse(ended) - Date.parse(turn.started_at));
  if (turn.status === "unknown" && !thread.origin) return [`Turn ${turn.id}: its record has been deleted`];
  return [
    `Turn ${turn.id}: ${turn.status} (${took})`,
    ...quoted(turn.prompt, "  >"),
    ...(turn.events ?? []).flatMap((event) => quoted(eventLine(event) ?? "", "  *")),
    ...quoted(turn.text, "  |"),
    ...quoted(turn.events ? "" : (turn.activity ?? ""), "  *"),
    ...[...errorLines(turn), ...truncationLines(thread, turn)].map((line) => `  ${line}`),
  ];
}

function describePlace({ seat, settings, cwd }: ListedThread): string {
  if (seat !== undefined) return `the seat ${seat}`;
  return settings ? `${settings.sandbox}${settings.plan ? ", planning" : ""} in ${cwd}` : `from a terminal in ${cwd}`;
}

export function headingLines(thread: ListedThread): string[] {
  const { name, id, title, backend, settings, turn, turn_count, tags } = thread;
  const model = settings?.model ?? turn?.model;
  const facts = [
    model ? `${backend} (${model})` : backend,
    describePlace(thread),
    ...(turn_count === undefined ? [] : [counted(turn_count, "turn")]),
    ...tags.map((tag) => `#${tag}`),
  ];
  // With one turn, the prompt below says the same.
  const subject = title && title !== name && turn_count !== 1 ? [`Title: ${title}`] : [];
  return [`${name} (${id}): ${describeState(thread)}`, facts.join(", "), ...subject];
}

export function pendingLines({ id, status, queue, requests }: ListedThread): string[] {
  const isHeld = queue.length > 0 && status !== "running" && status !== "waiting";
  return [
    ...queue.map((item, index) => `Queued ${index + 1} (${item.id}): ${oneLine(item.prompt)}`),
    ...(isHeld ? [`The queue is on hold; this runs it: superbrain thread wait ${id}`] : []),
    ...requests.flatMap(requestLines),
  ];
}

export function statusLines(thread: ShownThread): string[] {
  return [...headingLines(thread), ...(thread.turn ? turnLines(thread, thread.turn) : []), ...pendingLines(thread)];
}
