import { readErrorMessage } from "../base/errors.js";
import { EventQueue } from "../base/event-queue.js";
import type { Conversation, TurnExtras } from "./backend.js";
import type { ProgressEvent, TerminalEvent, TurnEvent } from "./events.js";
import { failed } from "./seat-error.js";

export interface TurnRequest {
  prompt: string;
  extras: TurnExtras;
  signal: AbortSignal;
  emit(event: ProgressEvent): void;
}

/** A conversation whose turns are calls of `runTurn`, which must end promptly when its signal aborts. */
export function openConversation(runTurn: (turn: TurnRequest) => Promise<TerminalEvent>): Conversation {
  const closing = new AbortController();
  /** Also keeps each caller's signal alive: Node 20 collects a timeout that only AbortSignal.any refers to. */
  const running: { stop: AbortSignal; ended: Promise<void> }[] = [];
  return {
    turn(prompt, stop, extras = {}) {
      const events = new EventQueue<TurnEvent>();
      const emit = (event: TurnEvent): void => events.push(event);
      const ended = runTurn({ prompt, extras, emit, signal: AbortSignal.any([stop, closing.signal]) })
        .catch((error: unknown) => failed("exit_failure", readErrorMessage(error)))
        .then((terminal) => {
          emit(terminal);
          events.end();
        });
      running.push({ stop, ended });
      return events;
    },
    async close() {
      closing.abort();
      await Promise.all(running.map(({ ended }) => ended));
    },
  };
}
