import { runSeatTurn } from "../agent/seat-turn.js";
import type { Backend, BackendOptions, Conversation } from "../contracts/backend.js";
import { messageOf } from "../contracts/errors.js";
import { EventQueue } from "../contracts/event-queue.js";
import type { TurnEvent } from "../contracts/events.js";
import type { ApiSeat } from "../contracts/seat-api.js";
import { failed } from "../contracts/seat-error.js";
import { endpointOf } from "./api-endpoint.js";
import { createApiModel } from "./api-model.js";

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
