import { randomUUID } from "node:crypto";
import { createAsker, isSaved, listen, script, think, send as toStdout } from "./mind.mjs";

/** One client's connection: takes what it sends, and answers through `send`. */
function connection(send) {
  const { ask, settle } = createAsker((id, method, params) => send({ id, method, params }));
  let threadId;
  let opened;
  let running;
  let spent = 0;

  async function runTurn(params) {
    const turn = { id: randomUUID(), inputs: [params.input[0].text] };
    running = turn;
    const place = { threadId, turnId: turn.id };
    const notify = (method, more) => send({ method, params: { ...place, ...more } });
    notify("turn/started", { turn: { id: turn.id } });
    notify("item/agentMessage/delta", { threadId: "another-thread", itemId: "x", delta: "NOT OURS" });
    if (script.commandOutput) {
      notify("item/started", { item: { id: "run", type: "commandExecution", command: "npm test" } });
      notify("item/commandExecution/outputDelta", { itemId: "run", delta: script.commandOutput });
    }
    let outcome;
    while (turn.inputs.length > 0 && !turn.interrupted) {
      const itemId = randomUUID();
      turn.stopper = new AbortController();
      notify("item/completed", { item: { id: randomUUID(), type: "userMessage" } });
      outcome = await think(threadId, turn.inputs.shift(), {
        signal: turn.stopper.signal,
        facts: { opened, turn: params },
        write: (delta) => notify("item/agentMessage/delta", { itemId, delta }),
        approve: async (command) =>
          (await ask("item/commandExecution/requestApproval", { ...place, itemId, command })).decision,
        async question(question, labels) {
          const questions = [{ id: "colour", question, options: labels.map((label) => ({ label })) }];
          return (await ask("item/tool/requestUserInput", { ...place, questions })).answers.colour?.answers[0];
        },
      });
      if (outcome.text)
        notify("item/completed", {
          item: { id: itemId, type: "agentMessage", phase: "final_answer", text: outcome.text },
        });
      const tokens = (calls) => ({ inputTokens: 20 * calls, outputTokens: 7 * calls });
      notify("thread/tokenUsage/updated", { tokenUsage: { total: tokens(++spent), last: tokens(1) } });
    }
    running = undefined;
    const status = turn.interrupted ? "interrupted" : outcome.error ? "failed" : "completed";
    notify("turn/completed", {
      turn: { id: turn.id, status, error: outcome.error ? { message: outcome.error } : null },
    });
  }

  const open = (id, params) => {
    [threadId, opened] = [id, params];
    return { thread: { id, status: { type: "idle" } }, model: params.model ?? "gpt-default" };
  };
  const methods = {
    initialize: () => ({}),
    "config/read": () => ({ config: {}, layers: [] }),
    "thread/start": (params) => open(randomUUID(), params),
    "thread/resume": (params) => (isSaved(params.threadId) ? open(params.threadId, params) : "no rollout found"),
    "turn/start"(params) {
      setImmediate(runTurn, params);
      return {};
    },
    "turn/steer"({ expectedTurnId, input }) {
      if (running?.id !== expectedTurnId) return "no active turn to steer";
      running.inputs.push(input[0].text);
      running.stopper.abort();
      return {};
    },
    "turn/interrupt"({ turnId }) {
      if (running?.id !== turnId) return "no active turn to interrupt";
      running.interrupted = true;
      running.stopper.abort();
      return {};
    },
  };
  return ({ id, method, params, result }) => {
    if (method === undefined) return settle(id, result);
    if (id === undefined) return;
    const reply = methods[method]?.(params) ?? `unknown method ${method}`;
    send(typeof reply === "string" ? { id, error: { code: -32600, message: reply } } : { id, result: reply });
  };
}

export async function serve(args) {
  if (!args.includes("--listen")) return listen(connection(toStdout));
  const [{ WebSocketServer }, { createServer }] = await Promise.all([import("ws"), import("node:http")]);
  const server = createServer();
  new WebSocketServer({ server }).on("connection", (socket) => {
    const accept = connection((message) => socket.send(JSON.stringify(message)));
    socket.on("message", (frame) => accept(JSON.parse(frame)));
  });
  const path = args.at(-1).split("unix://")[1];
  server.listen(path ? { path } : { host: "127.0.0.1", port: 0 }, () => {
    console.error(path ? args.at(-1) : `ws://127.0.0.1:${server.address().port}`);
  });
  listen(() => {});
}
