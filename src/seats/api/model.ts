import type { Environment } from "../../base/host.js";
import { grouped } from "../../base/text.js";
import type { Emit, Model, ModelFailure, ModelReply, ModelRequest } from "../loop/model.js";
import type { ApiSeat } from "../schemas/api.js";
import { seatError } from "../seat-error.js";
import { ReasoningCollector } from "./chat-reasoning.js";
import { createDialect } from "./dialects.js";
import { resolveEndpoint } from "./endpoint.js";
import { isNothingThere, toModelFailure } from "./failure.js";
import { findFlaw } from "./flaw.js";
import { type ApiProtocol, asksForResponses, chooseProtocol } from "./protocol.js";
import { ReplyReader } from "./reply.js";
import { callOptions, createProvider } from "./request.js";
import { addTurnExtras } from "./seat-prompt.js";
import { inStrictForm } from "./stream.js";

const DEFAULT_CONTEXT_TOKENS = { anthropic: 200_000, openai: 128_000 };
/** Bytes of framing that may arrive between two pieces of content. */
const FRAMING_BYTES = 1_000_000;

/** A seat's model, through the provider for its protocol. Each reply may hold `maxBytes` of content. */
export function createApiModel(seat: ApiSeat, env: Environment, maxBytes: number): Model {
  const endpoint = resolveEndpoint(seat, env);
  let reached = false;
  let demanded: ApiProtocol | undefined;

  async function ask(request: ModelRequest, signal: AbortSignal, emit: Emit): Promise<ModelReply> {
    const reader = new ReplyReader(seat.price, emit);
    if (endpoint.problem) return { ...reader.reply, failure: { error: endpoint.problem, transient: false } };
    const protocol = demanded ?? chooseProtocol(seat, endpoint.url, request.tools.length > 0);
    const reasoning = new ReasoningCollector();
    const connection = new AbortController();
    // Framing outweighs content many times over, so the limit is on content, and on bytes that never become any.
    const bytes = { content: 0, pending: 0 };
    const overflowed = (): boolean => bytes.content > maxBytes || bytes.pending > maxBytes + FRAMING_BYTES;
    const send: typeof fetch = async (url, init = {}) => {
      const { sendToService } = await import("./fetch.js");
      const response = await sendToService(String(url), init, endpoint.proxy, (count) => {
        if (overflowed()) throw new Error("The reply is too long.");
        bytes.pending += count;
      });
      reached = true;
      const dialect = createDialect(protocol, (delta) => reasoning.accept(delta));
      return inStrictForm(response, dialect);
    };

    let failure: ModelFailure | undefined;
    try {
      const provider = await createProvider(seat, endpoint, protocol, send);
      const abortSignal = AbortSignal.any([signal, connection.signal]);
      const options = addTurnExtras(callOptions(seat, protocol, request), seat, protocol, request);
      const { stream } = await provider.doStream({ ...options, abortSignal });
      for await (const piece of stream) {
        if ("delta" in piece) bytes.content += Buffer.byteLength(piece.delta);
        if (overflowed()) break;
        if (piece.type !== "error") bytes.pending = 0;
        reader.accept(piece);
        if (piece.type === "finish") break;
      }
      failure = findFlaw(reader, endpoint, protocol);
    } catch (error) {
      if (protocol === "chat" && asksForResponses(error)) {
        demanded = "responses";
        return ask(request, signal, emit);
      }
      failure = toModelFailure(error, endpoint);
      // A server that has answered before may be restarting.
      if (!reached && isNothingThere(error, endpoint)) failure.transient = false;
    } finally {
      connection.abort();
    }
    if (overflowed())
      failure = {
        error: seatError("output_limit", `It wrote more than ${grouped(maxBytes)} bytes.`),
        transient: false,
      };
    const { reply } = reader;
    if (!failure) return { ...reply, parts: reasoning.addTo(reply.parts) };
    return { ...reply, failure: { ...failure, afterOutput: bytes.content > 0 || reply.parts.length > 0 } };
  }

  return { contextTokens: seat.context_tokens ?? DEFAULT_CONTEXT_TOKENS[seat.api], ask };
}
