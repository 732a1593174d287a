import type { SeatErrorCode } from "../../base/errors.js";
import type { ModelFailure } from "../loop/model.js";
import { POLICY_HINT } from "../parsing/causes.js";
import { seatError } from "../seat-error.js";
import type { Endpoint } from "./endpoint.js";
import { toModelFailure } from "./failure.js";
import type { ApiProtocol } from "./protocol.js";
import type { ReplyReader } from "./reply.js";

type Finish = NonNullable<ReplyReader["finish"]>;

/** Reasons for giving up that the providers take for a normal end: those of OpenRouter, vLLM, DeepSeek and Zhipu. */
const GAVE_UP = /^(error|abort|insufficient_system_resource|network_error)$/;
/** Zhipu's word for its content filter. */
const FILTERED = "sensitive";

function failForGood(code: SeatErrorCode, message: string, hint?: string): ModelFailure {
  return { error: seatError(code, message, hint), transient: false };
}

/** A provider reports a finish for every stream. This is one that the service itself did not give. */
function isMadeUp({ unified, raw }: Finish): boolean {
  return raw === undefined && (unified === "other" || unified === "error");
}

function findEarlyEnd({ unified, raw }: Finish, protocol: ApiProtocol): ModelFailure | undefined {
  const message = `The service ended the reply early: ${raw ?? "refusal"}.`;
  if (unified === "content-filter" || raw === FILTERED) return failForGood("provider_error", message, POLICY_HINT);
  // Responses names a reason only for a reply that is incomplete.
  const gaveUp = protocol === "responses" ? raw !== undefined && unified !== "length" : GAVE_UP.test(raw ?? "");
  return unified === "error" || gaveUp ? failForGood("provider_error", message) : undefined;
}

/** Why a stream that came to its end is not a whole reply, if so. */
export function findFlaw(reader: ReplyReader, endpoint: Endpoint, protocol: ApiProtocol): ModelFailure | undefined {
  const { error, finish, reply } = reader;
  if (error !== undefined && !/without a finish reason/.test(String(error))) return toModelFailure(error, endpoint);
  if (finish && !isMadeUp(finish)) return findEarlyEnd(finish, protocol);
  if (reply.parts.length > 0) return toModelFailure(new Error("terminated before the reply was complete"), endpoint);
  const hint = `Check that ${endpoint.url} is the right base_url for the seat's api.`;
  return failForGood("unparseable", "The service's reply was not a stream of the model's output.", hint);
}
