import * as z from "zod";
import type { TerminalEvent, TurnEvent, Usage } from "../events.js";
import { lenient } from "../parsing/content.js";
import { answered, failureFrom } from "../parsing/failure.js";
import { failed } from "../seat-error.js";
import { isTerminal } from "../terminal-event.js";
import { CodexTurn } from "../vendors/codex/session-turn.js";
import type { CodexUsage } from "../vendors/codex/usage.js";

const words = lenient(z.string());

export const progressSchema = z.object({
  status: z.string(),
  turnId: words,
  /** Codex's own turn has `items`; a turn of the Claude backend has the two texts. */
  turn: lenient(z.looseObject({ items: lenient(z.array(z.unknown())), lastUsefulMessage: words, lastError: words })),
  trackedTurn: lenient(z.object({ events: z.array(z.object({ method: z.string(), params: z.unknown() })) })),
  pendingRequests: z.array(z.object({ id: z.union([z.string(), z.number()]), method: z.string() })).catch([]),
});
export type TurnProgress = z.infer<typeof progressSchema>;

export function hasEnded({ status }: TurnProgress): boolean {
  return ["completed", "failed", "cancelled"].includes(status);
}

/** The server hands on Codex's own items, so they are read as our own Codex threads read them. */
function codexEvents({ turn }: TurnProgress): TurnEvent[] {
  const reader = new CodexTurn();
  return [
    ...(turn?.items ?? []).flatMap((item) => [
      ...reader.accept("item/started", { item }),
      ...reader.accept("item/completed", { item }),
    ]),
    ...reader.accept("turn/completed", { turn }),
  ];
}

function plainEnding({ status, turn }: TurnProgress): TerminalEvent {
  if (status === "cancelled") return failed("cancelled", "The turn was cancelled on the server.");
  if (status === "completed") return answered(turn?.lastUsefulMessage ?? "");
  return failureFrom(turn?.lastError || "The turn failed, and the server gave no reason.", "provider_error");
}

/** What a finished turn did, and last how it ended. It takes a `full` reply: a compact one has lost its line breaks. */
export function listEvents(progress: TurnProgress): TurnEvent[] {
  const events = progress.turn?.items ? codexEvents(progress).filter(({ type }) => type !== "text") : [];
  return events.some(isTerminal) ? events : [...events, plainEnding(progress)];
}

/** `count` lasts as long as the thread, since Codex reports running totals. */
export function countUsage({ trackedTurn }: TurnProgress, count: CodexUsage): Usage | undefined {
  count.beginTurn();
  for (const { method, params } of trackedTurn?.events ?? [])
    if (method === "thread/tokenUsage/updated") count.update(params);
  return count.ofTurn();
}
