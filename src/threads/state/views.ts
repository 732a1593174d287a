import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Host } from "../../base/host.js";
import { stateFolder } from "../../base/state-folder.js";
import { clip } from "../../base/text.js";
import type { Audit, Round } from "../../runs/audit.js";
import type { JournalEntry } from "../../runs/journal.js";
import { journalPath } from "../../runs/paths.js";
import { readRun } from "../../runs/run-reader.js";
import type { ProgressEvent, SeatError } from "../../seats/events.js";
import { seatError } from "../../seats/seat-error.js";
import {
  fullSettings,
  type PendingRequest,
  requestDetailSchema,
  type ThreadView,
  type TurnView,
} from "../../seats/session/thread.js";
import type { StoredThread, TurnReference } from "./journal.js";

const STALE_MS = 600_000;
const ACTIVITY_CHARS = 200;

/** A thread is never resumed as a run is, which is what the usual hints say. */
export const GO_ON_HINT = "Send another turn; the conversation goes on where it stopped.";

export function turnFolder(host: Host, turn: TurnReference): string {
  return join(stateFolder(host), turn.folder);
}

function openRequests(entries: JournalEntry[], thread_id: string, turn_id: string): PendingRequest[] {
  const open = new Map<string, PendingRequest>();
  for (const entry of entries) {
    if (entry.type !== "call_progress") continue;
    const { event, at: received_at } = entry;
    if (event.type === "request_settled") open.delete(event.request_id);
    if (event.type !== "request") continue;
    const { request_id: id, kind, summary } = event;
    const detail = requestDetailSchema.safeParse(event.detail).data;
    if (detail) open.set(id, { id, thread_id, turn_id, kind, summary, received_at, ...detail });
  }
  return [...open.values()];
}

function deriveStatus(audit: Audit, call: Round | undefined, isBlocked: boolean): TurnView["status"] {
  if (audit.status === "running") return isBlocked ? "waiting" : "running";
  if (call?.ok) return "completed";
  return call?.error?.code === "cancelled" && audit.stopped?.reason !== "owner_died" ? "cancelled" : "failed";
}

function deriveError({ stopped }: Audit, call: Round | undefined): SeatError | undefined {
  return stopped?.reason === "owner_died" && !call?.ok
    ? seatError("exit_failure", "The process that held the thread died.", GO_ON_HINT)
    : call?.error;
}

function describeActivity(event: ProgressEvent | undefined): string | undefined {
  if (event?.type === "tool_call") return clip(`${event.name} ${JSON.stringify(event.input) ?? ""}`, ACTIVITY_CHARS);
  return event?.type === "notice" ? clip(event.message, ACTIVITY_CHARS) : undefined;
}

/** A turn as its journal tells it. One whose owner has died reads as failed, and its requests are gone. */
export function readTurn(host: Host, threadId: string, reference: TurnReference): [TurnView, PendingRequest[]] {
  const { id, started_at } = reference;
  const folder = turnFolder(host, reference);
  if (!existsSync(journalPath(folder))) {
    return [
      { id, status: "unknown", prompt: "", text: "", started_at, finished_at: null, last_event_at: started_at },
      [],
    ];
  }
  const { audit, entries } = readRun(folder);
  const call = audit.seats[0]?.rounds[0];
  const events = entries.flatMap((entry) => (entry.type === "call_progress" ? [entry.event] : []));
  const requests = audit.status === "running" ? openRequests(entries, threadId, id) : [];
  const written = events.map((event) => (event.type === "text" ? event.text : "")).join("");
  const status = deriveStatus(audit, call, requests.length > 0);
  const turn: TurnView = {
    id,
    status,
    prompt: audit.question,
    text: call?.text ?? call?.partial_text ?? written,
    activity: status === "running" ? describeActivity(events.at(-1)) : undefined,
    error: deriveError(audit, call),
    started_at,
    finished_at: audit.finished_at,
    last_event_at: entries.at(-1)?.at ?? started_at,
    model: call?.model ?? events.find((event) => event.type === "started")?.model,
    usage: call?.usage,
    cost_usd: call?.cost_usd,
    events,
  };
  return [turn, requests];
}

export function withoutEvents({ events, ...turn }: TurnView): TurnView {
  return turn;
}

export function buildThreadView(host: Host, { record, turns, queue }: StoredThread): ThreadView {
  const { session, seat, settings, config_path, worktree, ...facts } = record;
  const latest = turns.at(-1);
  const [turn, requests = []] = latest ? readTurn(host, record.id, latest) : [];
  return {
    ...facts,
    status: turn?.status ?? "idle",
    stale: turn?.status === "running" && Date.now() - Date.parse(turn.last_event_at) > STALE_MS,
    settings: fullSettings(settings),
    session_id: session?.id,
    seat: seat?.id,
    worktree: worktree && { path: worktree.path, branch: worktree.branch, base: worktree.base },
    updated_at: turn?.last_event_at ?? record.created_at,
    turn_count: turns.length,
    turn: turn && withoutEvents(turn),
    queue,
    requests,
  };
}
