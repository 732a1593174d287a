import { messageOf } from "../../base/errors.js";
import { EventQueue } from "../../base/event-queue.js";
import type { Backend, BackendOptions, Conversation } from "../backend.js";
import type { TurnEvent } from "../events.js";
import { runSeatTurn } from "../loop/seat-turn.js";
import type { ApiSeat } from "../schemas/api.js";
import { failed } from "../seat-error.js";
import { endpointOf } from "./endpoint.js";
import { createApiModel } from "./model.js";

/** A seat that is a model behind an HTTP API, asked from this process. */
export function createApiBackend(seat: ApiSeat, options: BackendOptions): Backend {
  const { key, problem } = endpointOf(seat, options.host.env);
  const model = createApiModel(seat, options.host.env, options.maxOutputBytes);

  function open(): Conversation {
    const closing = new AbortController();
    /** Also keeps each caller's signal alive: Node 20 collects a timeout that only AbortSignal.any refers to. */
    const running: { stop: AbortSignal; ended: Promise<void> }[] = [];
    return {
      turn(prompt, stop) {
        const events = new EventQueue<TurnEvent>();
        const emit = (event: TurnEvent): void => events.push(event);
        const signal = AbortSignal.any([stop, closing.signal]);
        emit({ type: "started", model: seat.model });
        const ended = runSeatTurn({ prompt, key, model, signal, emit }, options)
          .catch((error: unknown) => failed("exit_failure", messageOf(error)))
          .then(emit)
          .then(() => events.end());
        running.push({ stop, ended });
        return events;
      },
      async close() {
        closing.abort();
        await Promise.all(running.map(({ ended }) => ended));
      },
    };
  }

  return { remembers: false, unavailable: problem, open };
}
