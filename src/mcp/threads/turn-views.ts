import { clip } from "../../base/text.js";
import type { ProgressEvent } from "../../seats/events.js";
import type { ListedThread, TurnView } from "../../seats/session/thread.js";
import type { Detail } from "./arguments.js";
import type { Json } from "./json-tool.js";
import { identifyThread, requestView } from "./views.js";

/** Super Agents returns a Codex turn in Codex's own format. */
const CODEX_STATUSES: Record<string, string> = {
  running: "inProgress",
  waiting: "inProgress",
  cancelled: "interrupted",
};

type ViewLimits = Pick<Detail, "finalOnly" | "maxItems" | "maxOutputChars">;
export const WHOLE: ViewLimits = { maxItems: Number.POSITIVE_INFINITY, maxOutputChars: Number.POSITIVE_INFINITY };

function userMessage(text: string): Json {
  return { type: "userMessage", content: [{ type: "text", text }] };
}

function translateEvent(event: ProgressEvent, cut: (text: string) => string): Json[] {
  switch (event.type) {
    case "steered":
      return [userMessage(cut(event.text))];
    case "command": {
      const { call_id: id, command, output, exit_code: exitCode } = event;
      return [{ type: "commandExecution", id, command: cut(command), aggregatedOutput: cut(output), exitCode }];
    }
    case "tool_call":
      return [{ type: "toolCall", id: event.call_id, tool: event.name, input: cut(JSON.stringify(event.input) ?? "") }];
    case "file_change":
      return [{ type: "fileChange", changes: [{ path: event.path, kind: { type: event.kind } }] }];
    default:
      return [];
  }
}

function listItems({ prompt, text, status, events = [] }: TurnView, limits: ViewLimits): Json[] {
  const cut = (whole: string): string => clip(whole, limits.maxOutputChars);
  // What an unfinished turn has written is not its answer.
  const phase = status === "completed" ? "final_answer" : "commentary";
  const answer = text ? [{ type: "agentMessage", text: cut(text), phase }] : [];
  if (limits.finalOnly) return answer;
  return [userMessage(cut(prompt)), ...events.flatMap((event) => translateEvent(event, cut)), ...answer].slice(
    -limits.maxItems,
  );
}

export function turnView({ backend }: ListedThread, turn: TurnView, limits: ViewLimits): Json {
  const { id, status, error, text } = turn;
  const byBackend =
    backend === "codex"
      ? { status: CODEX_STATUSES[status] ?? status }
      : { status, lastUsefulMessage: clip(text, limits.maxOutputChars), lastError: error?.message };
  return {
    id,
    ...byBackend,
    items: listItems(turn, limits),
    error: status === "failed" ? error : null,
    startedAt: turn.started_at,
    finishedAt: turn.finished_at,
    usage: turn.usage,
  };
}

export function progressView(thread: ListedThread, turn: TurnView, detail: Detail): Json {
  const { id, status, text, started_at: startedAt, finished_at: finishedAt } = turn;
  const requests = thread.requests.filter(({ turn_id }) => turn_id === id);
  const pendingRequestCount = requests.length;
  const summary = {
    id,
    status,
    lastUsefulMessage: text ? clip(text, detail.maxOutputChars) : undefined,
    truncated: text.length > detail.maxOutputChars || undefined,
    error: turn.error,
    pendingRequestCount,
    items: detail.includeItems ? listItems(turn, detail) : undefined,
  };
  return {
    ...identifyThread(thread),
    turnId: id,
    status,
    summary: detail.full ? undefined : summary,
    turn: detail.full || detail.includeTurn ? turnView(thread, turn, detail.full ? WHOLE : detail) : undefined,
    trackedTurn: {
      threadId: thread.id,
      turnId: id,
      status,
      startedAt,
      finishedAt,
      lastEventAt: turn.last_event_at,
      isLikelyStale: thread.stale && thread.turn?.id === id,
      pendingRequestCount,
      pendingRequestIds: requests.map((request) => request.id),
    },
    pendingRequests: requests.map(requestView),
  };
}
