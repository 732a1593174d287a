import type { Backend, BackendOptions, Conversation } from "../backend.js";
import { runSeatTurn } from "../loop/seat-turn.js";
import type { ApiSeat } from "../schemas/api.js";
import { openConversation } from "../turns.js";
import { resolveEndpoint } from "./endpoint.js";
import { createApiModel } from "./model.js";

/** A seat that is a model behind an HTTP API, asked from this process. */
export function createApiBackend(seat: ApiSeat, options: BackendOptions): Backend {
  const { key, problem } = resolveEndpoint(seat, options.host.env);
  const model = createApiModel(seat, options.host.env, options.maxOutputBytes);

  const open = (): Conversation =>
    openConversation((turn) => {
      turn.emit({ type: "started", model: seat.model });
      return runSeatTurn({ ...turn, key, model }, options);
    });
  return { remembers: false, takesImages: seat.images !== false, unavailable: problem, open };
}
