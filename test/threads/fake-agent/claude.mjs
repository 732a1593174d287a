import { createAsker, isSaved, listen, send, think } from "./mind.mjs";

export function serve(args) {
  const option = (name) => (args.includes(name) ? args[args.indexOf(name) + 1] : undefined);
  const session_id = option("--resume") ?? option("--session-id");
  const result = (fields) => send({ type: "result", session_id, num_turns: 1, ...fields });
  if (option("--resume") && !isSaved(session_id)) {
    result({ subtype: "error_during_execution", is_error: true, errors: ["No conversation found"] });
    process.exitCode = 1;
    return;
  }
  const { ask, settle } = createAsker((id, tool_name, input) =>
    send({ type: "control_request", request_id: String(id), request: { subtype: "can_use_tool", tool_name, input } }),
  );
  let queue = Promise.resolve();
  let stopper;
  let opened;
  let cost = 0;

  // As in the real one, a message that comes during a reply waits for its end, and outlives an interrupt.
  async function reply({ uuid, message }) {
    stopper = new AbortController();
    send({ type: "system", subtype: "init", session_id, model: "claude-default" });
    send({ type: "user", isReplay: true, uuid, message });
    const outcome = await think(session_id, message.content, {
      signal: stopper.signal,
      facts: { opened },
      write: (text) =>
        send({ type: "assistant", message: { model: "claude-default", content: [{ type: "text", text }] } }),
      approve: async (command) => ((await ask("Bash", { command })).behavior === "allow" ? "accept" : "decline"),
      async question(question, labels) {
        const questions = [{ question, options: labels.map((label) => ({ label })) }];
        return (await ask("AskUserQuestion", { questions })).updatedInput?.answers[question];
      },
    });
    cost += 0.25;
    const spent = { total_cost_usd: cost, usage: { input_tokens: 20, output_tokens: 7 } };
    if (outcome.interrupted) result({ subtype: "error_during_execution", is_error: true, ...spent });
    else result({ subtype: "success", is_error: "error" in outcome, result: outcome.error ?? outcome.text, ...spent });
  }

  listen((message) => {
    const { type, request, request_id, response } = message;
    if (type === "user") queue = queue.then(() => reply(message));
    if (type === "control_response") settle(Number(response.request_id), response.response);
    if (type !== "control_request") return;
    if (request.subtype === "interrupt") stopper?.abort();
    else opened = request;
    send({ type: "control_response", response: { subtype: "success", request_id } });
  });
}
