// A Super Agents MCP server with the real one's habits: compact replies lose their line breaks, and a turn outlives
// the server, here as a file that every server of the same script shares. The script says how turns go:
// { answer, error, hang, asks, claude, refuseStart, holdStart, busy, flaky, garbled, old, crash, deaf, ready }
import { appendFileSync, existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";

const path = process.argv[2];
const script = JSON.parse(readFileSync(path, "utf8"));
const note = (kind, value) => appendFileSync(`${path}.${kind}`, `${JSON.stringify(value)}\n`);
const latest = () => JSON.parse(readFileSync(`${path}.turn`, "utf8"));
function save(turn) {
  writeFileSync(`${path}.next`, JSON.stringify(turn));
  renameSync(`${path}.next`, `${path}.turn`);
}

note("pids", process.pid);
console.error("2026-01-01 00:00:00,000 INFO super_agents status=error");
if (script.crash) {
  console.error("ModuleNotFoundError: No module named 'mcp'");
  process.exit(1);
}

function wholeTurn(status) {
  const { answer, error } = script;
  if (script.claude) return { lastUsefulMessage: answer, lastError: error };
  const items = [
    { type: "agentMessage", id: "m1", phase: "commentary", text: "Let me think." },
    { type: "agentMessage", id: "m2", phase: "final_answer", text: answer },
  ];
  return { status, items, error: error ? { message: error } : null };
}

let misses = script.flaky ?? 0;
const tools = {
  codex_app_server_status: () => ({ backend: "codex", ready: script.ready ?? true, lastConnectionError: "no socket" }),
  super_agents_start() {
    if (script.refuseStart) throw new Error(script.refuseStart);
    return script.claude ? { threadId: "thread-1" } : { thread: { id: "thread-1" } };
  },
  super_agents_read: () => ({ trackedSession: { model: "server-model" } }),
  async super_agents_start_turn() {
    while (script.holdStart && !existsSync(`${path}.gate`)) await sleep(20);
    const status = script.hang ? "running" : script.asks ? "waiting" : script.error ? "failed" : "completed";
    save({ status });
    return { turnId: "turn-1", steered: script.busy };
  },
  async super_agents_progress({ full }) {
    if (script.deaf) await new Promise(() => {});
    if (misses-- > 0) throw new Error("the rollout is empty");
    if (script.garbled) return "no object";
    const { status } = latest();
    const pendingRequests = status === "waiting" ? [{ id: 0, method: "item/commandExecution/requestApproval" }] : [];
    const summary = { lastUsefulMessage: script.answer?.replace(/\s+/g, " ").slice(0, 240) };
    return { status, turnId: "turn-1", pendingRequests, ...(full ? { turn: wholeTurn(status) } : { summary }) };
  },
  codex_answer_request: () => save({ status: "completed" }),
  super_agents_cancel: () => save({ status: "cancelled" }),
};

const server = new Server({ name: "super-agents", version: "0.1.0" }, { capabilities: { tools: {} } });
const inputSchema = { type: "object", properties: script.old ? {} : { sandboxPolicy: { type: "string" } } };
server.setRequestHandler(ListToolsRequestSchema, () => ({
  tools: Object.keys(tools).map((name) => ({ name, inputSchema })),
}));
server.setRequestHandler(CallToolRequestSchema, async ({ params: { name, arguments: input } }) => {
  note("calls", { tool: name, input, env: process.env });
  const reply = (value, isError) => ({ content: [{ type: "text", text: JSON.stringify(value ?? {}) }], isError });
  try {
    return reply(await tools[name](input), false);
  } catch (error) {
    return reply({ error: error.message }, true);
  }
});
await server.connect(new StdioServerTransport());
