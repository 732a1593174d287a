// node fake-vendor.cjs NAME ROOT [ARGS...]: a stand-in for any preset's program, as a seat, an agent or a thread.
// It logs how it was launched and all that it is sent to ROOT/NAME.log. ROOT/NAME.json may give { answer, fail, version }.
// CommonJS and plain writes, for the reason given in fake-seat.cjs.
const { appendFileSync, existsSync, readdirSync, readFileSync, statSync, writeFileSync } = require("node:fs");
const { join } = require("node:path");

const [name, root, ...args] = process.argv.slice(2);
const scriptPath = join(root, `${name}.json`);
const script = existsSync(scriptPath) ? JSON.parse(readFileSync(scriptPath, "utf8")) : {};
const answer = script.answer ?? "Use a lock.\n\nPOSITION: Use a lock.\nCONFIDENCE: high";
const SESSION = "11111111-1111-4111-8111-111111111111";

const log = (entry) => appendFileSync(join(root, `${name}.log`), `${JSON.stringify({ pid: process.pid, ...entry })}\n`);
const print = (line) => writeFileSync(1, `${line}\n`);
const send = (message) => print(JSON.stringify(message));
const option = (flag) => (args.includes(flag) ? args[args.indexOf(flag) + 1] : undefined);

/** The files of a temporary working folder, and the temporary files that arguments name. */
function givenFiles() {
  const isTemporary = (path) => path.startsWith(join(root, "tmp/")) && existsSync(path);
  const nearby = isTemporary(process.cwd()) ? readdirSync(".", { recursive: true }) : [];
  const paths = [...nearby.map((path) => join(process.cwd(), path)), ...args.filter(isTemporary)];
  const files = paths.filter((path) => statSync(path).isFile()).sort();
  return Object.fromEntries(files.map((path) => [path, readFileSync(path, "utf8")]));
}

function answerAsClaude() {
  const session_id = option("--resume") ?? option("--session-id") ?? SESSION;
  const model = "default-model";
  send({ type: "system", subtype: "init", session_id, model });
  send({ type: "assistant", message: { model, content: [{ type: "text", text: answer }] } });
  const spent = { total_cost_usd: 0.25, usage: { input_tokens: 100, output_tokens: 10 } };
  send({ type: "result", subtype: "success", is_error: false, num_turns: 1, session_id, result: answer, ...spent });
}

function answerOnce() {
  if (script.fail) {
    console.error(script.fail);
    process.exitCode = 1;
  } else if (name === "claude" || name === "qoderclicn") answerAsClaude();
  else if (name === "kimi") send({ role: "assistant", content: answer });
  else if (name === "codex") {
    send({ type: "thread.started", thread_id: SESSION });
    send({ type: "item.completed", item: { type: "agent_message", text: answer } });
    send({ type: "turn.completed", usage: { input_tokens: 50, output_tokens: 5 } });
  } else print(answer);
}

function serveClaude({ type, request_id, uuid, message }) {
  if (type === "control_request") send({ type: "control_response", response: { subtype: "success", request_id } });
  if (type !== "user") return;
  send({ type: "user", isReplay: true, uuid, message });
  answerAsClaude();
}

function serveCodex({ id, method }) {
  if (id === undefined) return;
  const opened = { thread: { id: SESSION, status: { type: "idle" } }, model: "default-model" };
  const other = method === "config/read" ? { config: {}, layers: [] } : {};
  send({ id, result: method.startsWith("thread/") ? opened : other });
  if (method !== "turn/start") return;
  const notify = (event, more) => send({ method: event, params: { threadId: SESSION, turnId: "turn", ...more } });
  notify("turn/started", { turn: { id: "turn" } });
  notify("item/completed", { item: { id: "item", type: "agentMessage", phase: "final_answer", text: answer } });
  notify("turn/completed", { turn: { id: "turn", status: "completed", error: null } });
}

function serveAcp({ id, method }) {
  if (id === undefined) return;
  const select = (category, values) => {
    const options = values.map((value) => ({ value, name: value }));
    return { type: "select", id: category, name: category, category, currentValue: values[0], options };
  };
  const configOptions = [select("model", ["small", "large"]), select("thought_level", ["low", "high"])];
  if (method === "session/prompt") {
    const update = { sessionUpdate: "agent_message_chunk", content: { type: "text", text: answer } };
    send({ jsonrpc: "2.0", method: "session/update", params: { sessionId: SESSION, update } });
  }
  const results = {
    initialize: { protocolVersion: 1, agentCapabilities: { loadSession: true } },
    "session/prompt": { stopReason: "end_turn" },
  };
  send({ jsonrpc: "2.0", id, result: results[method] ?? { sessionId: SESSION, configOptions } });
}

function chooseProtocol() {
  if (args.includes("--replay-user-messages")) return serveClaude;
  if (args.includes("app-server")) return serveCodex;
  if (args.includes("acp") || args.includes("--acp")) return serveAcp;
}

if (args.includes("--version")) print(script.version ?? "1.0.0");
else if (args[1] === "status") print('{"loggedIn": true, "logged_in": true}');
else {
  log({ launch: { args, cwd: process.cwd(), env: process.env, files: givenFiles() } });
  const serve = chooseProtocol();
  if (args[0] === "mcp") send([{ name: "users.server" }]);
  else if (args[0] === "debug") send({ models: [{ slug: "large", tool_mode: "code_mode_only" }] });
  else if (serve) {
    const { createInterface } = require("node:readline");
    createInterface({ input: process.stdin }).on("line", (line) => {
      log({ input: line });
      serve(JSON.parse(line));
    });
  } else {
    log({ input: readFileSync(0, "utf8") });
    answerOnce();
  }
}
