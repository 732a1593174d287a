// Our threads, queues and requests under Super Agents' field names.
import { clip, oneLine } from "../../base/text.js";
import { isActive, type ListedThread, type PendingRequest, type QueuedTurn } from "../../seats/session/thread.js";
import type { Detail } from "./arguments.js";
import type { Json } from "./json-tool.js";

const PREVIEW_CHARS = 160;

export function translateStatus({ status }: ListedThread): string {
  return status === "idle" ? "unknown" : status;
}

export function translateBackend({ backend }: { backend: string }): string {
  return backend === "claude" ? "claude_code" : backend;
}

function preview(text: string | undefined, length = PREVIEW_CHARS): string | undefined {
  return text ? clip(oneLine(text), length) : undefined;
}

export function withFields(view: Json, { fields }: Pick<Detail, "fields">): Json {
  return fields?.length ? Object.fromEntries(Object.entries(view).filter(([key]) => fields.includes(key))) : view;
}

/** What every result about one thread begins with. */
export function identifyThread(thread: ListedThread): Json {
  return { name: thread.name, threadId: thread.id, backend: translateBackend(thread) };
}

export function statusView(thread: ListedThread): Json {
  const { turn, settings } = thread;
  const quietMs = Date.now() - Date.parse(thread.updated_at);
  return {
    ...identifyThread(thread),
    turnId: turn?.id,
    status: translateStatus(thread),
    cwd: thread.cwd,
    origin: thread.origin,
    live: thread.live,
    agentName: thread.agent_name,
    model: turn?.model ?? settings?.model,
    reasoningEffort: settings?.effort,
    sandboxPolicy: settings?.sandbox,
    isFavorite: thread.favorited_at !== undefined,
    tags: thread.tags,
    updatedAt: thread.updated_at,
    ageSinceUpdateMs: quietMs,
    lastEventAt: turn?.last_event_at,
    lastEventAgeMs: turn && quietMs,
    isLikelyStale: thread.stale,
    pendingRequestCount: thread.requests.length,
    queueDepth: thread.queue.length,
  };
}

export function agentView(thread: ListedThread, { includePreview = true, previewLength }: Partial<Detail> = {}): Json {
  const { turn } = thread;
  return {
    ...statusView(thread),
    runningTurnId: isActive(thread.status) ? turn?.id : undefined,
    lastTurnId: turn?.id,
    ageMs: Date.now() - Date.parse(turn?.started_at ?? thread.created_at),
    title: includePreview ? thread.title : undefined,
    preview: includePreview ? preview(turn?.prompt, previewLength) : undefined,
    lastUsefulMessage: includePreview ? preview(turn?.text, previewLength) : undefined,
    lastError: turn?.error?.message,
  };
}

/** Super Agents describes a thread in one way for Codex and in another for Claude; a client may read either. */
export function threadViews(thread: ListedThread, turns: Json[] = []): Json {
  const { id, name, cwd, settings } = thread;
  const session = { id, label: name, ...agentView(thread), lastStatus: translateStatus(thread) };
  return {
    ...identifyThread(thread),
    thread: { id, name, cwd, model: settings?.model, turns },
    [thread.backend === "codex" ? "trackedSession" : "session"]: session,
  };
}

export function queuedView(thread: ListedThread, { id, prompt, queued_at }: QueuedTurn): Json {
  return {
    id,
    threadId: thread.id,
    label: thread.name,
    status: "queued",
    queuedAt: queued_at,
    promptPreview: preview(prompt),
  };
}

export function requestView(request: PendingRequest): Json {
  const { id, method, params, kind, summary, diff, questions } = request;
  return {
    id,
    method,
    params: { ...(typeof params === "object" && params), threadId: request.thread_id, turnId: request.turn_id },
    receivedAt: request.received_at,
    expiresAt: request.expires_at,
    kind,
    summary,
    diff,
    questions,
  };
}
