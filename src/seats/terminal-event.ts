import type { TerminalEvent, TurnEvent } from "./events.js";

// Apart from events.ts, so that a run can use it without building the schemas, which only readers of a journal need.
export function isTerminal(event: TurnEvent): event is TerminalEvent {
  return event.type === "completed" || event.type === "failed";
}
