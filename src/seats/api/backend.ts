import type { Backend, BackendOptions, Conversation } from "../backend.js";
import type { TerminalEvent } from "../events.js";
import { runSeatTurn } from "../loop/seat-turn.js";
import type { ApiSeat } from "../schemas/api.js";
import { openConversation } from "../turns.js";
import { resolveEndpoint } from "./endpoint.js";
import { createApiModel } from "./model.js";

/** Nothing tells beforehand whether a model takes images, and every service words its refusal differently. */
function suggestNoImages(ending: TerminalEvent): TerminalEvent {
  if (ending.type !== "failed" || ending.error.code !== "provider_error") return ending;
  const hint = `If the model takes no images, give the seat "images": false and ask anew. ${ending.error.hint}`;
  return { ...ending, error: { ...ending.error, hint } };
}

/** A seat that is a model behind an HTTP API, asked from this process. */
export function createApiBackend(seat: ApiSeat, options: BackendOptions): Backend {
  const { key, problem } = resolveEndpoint(seat, options.host.env);
  const model = createApiModel(seat, options.host.env, options.maxOutputBytes);

  const open = (): Conversation =>
    openConversation(async (turn) => {
      turn.emit({ type: "started", model: seat.model });
      const ending = await runSeatTurn({ ...turn, key, model }, options);
      return turn.extras.images?.length ? suggestNoImages(ending) : ending;
    });
  return { remembers: false, takesImages: seat.images !== false, unavailable: problem, open };
}
