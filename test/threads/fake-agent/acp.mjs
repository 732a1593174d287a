import { randomUUID } from "node:crypto";
import { createAsker, isSaved, listen, send as sendLine, think } from "./mind.mjs";

const send = (message) => sendLine({ jsonrpc: "2.0", ...message });

export function serve() {
  const opened = { model: "small" };
  let sessionId;
  let stopper;
  const write = (text) =>
    send({
      method: "session/update",
      params: { sessionId, update: { sessionUpdate: "agent_message_chunk", content: { type: "text", text } } },
    });
  const { ask, settle } = createAsker((id, title, options) =>
    send({
      id,
      method: "session/request_permission",
      params: { sessionId, toolCall: { toolCallId: "1", title }, options },
    }),
  );
  const option = (name, kind) => ({ optionId: name, name, kind });
  const pick = async (title, options) => (await ask(title, options)).outcome.optionId;
  const models = ["small", "large"].map((value) => ({ value, name: value }));
  const configOptions = [
    { type: "select", id: "model", name: "Model", category: "model", currentValue: "small", options: models },
  ];

  const methods = {
    initialize: () => ({ protocolVersion: 1, agentCapabilities: { loadSession: true } }),
    "session/new"() {
      sessionId = randomUUID();
      return { sessionId, configOptions };
    },
    "session/load"(params) {
      if (!isSaved(params.sessionId)) throw new Error("Session not found");
      sessionId = params.sessionId;
      write("REPLAYED HISTORY");
      return { configOptions };
    },
    "session/set_mode": ({ modeId }) => Object.assign(opened, { mode: modeId }),
    "session/set_config_option": ({ value }) => Object.assign(opened, { model: value, configOptions }),
    "session/cancel": () => stopper?.abort(),
    async "session/prompt"({ prompt }) {
      stopper = new AbortController();
      const outcome = await think(sessionId, prompt[0].text, {
        signal: stopper.signal,
        facts: { opened },
        write,
        approve: (command) =>
          pick(command, [
            option("always", "allow_always"),
            option("accept", "allow_once"),
            option("decline", "reject_once"),
          ]),
        question: (question, labels) =>
          pick(
            question,
            labels.map((label) => option(label, "allow_once")),
          ),
      });
      if (outcome.error) throw new Error(outcome.error);
      return { stopReason: outcome.interrupted ? "cancelled" : "end_turn" };
    },
  };
  listen(async ({ id, method, params, result }) => {
    if (method === undefined) return settle(id, result);
    try {
      const reply = await methods[method](params);
      if (id !== undefined) send({ id, result: reply });
    } catch (error) {
      send({ id, error: { code: -32603, message: "Internal error", data: { details: error.message } } });
    }
  });
}
