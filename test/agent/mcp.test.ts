import { once } from "node:events";
import { createServer } from "node:http";
import { fileURLToPath } from "node:url";
import { SSEServerTransport } from "@modelcontextprotocol/sdk/server/sse.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { expect, onTestFinished, test } from "vitest";
import { connectServers } from "../../src/agent/mcp-client.js";
import { serveTools } from "../../src/agent/tool-server.js";
import { todoWriteTool } from "../../src/agent/tools/todo-write.js";
import { isAlive } from "../../src/process/identity.js";
import { notesServer } from "./notes-server.mjs";
import { rig } from "./rig.js";

const overStdio = {
  command: "node",
  args: [fileURLToPath(new URL("notes-server.mjs", import.meta.url))],
  env: { GIVEN: "1" },
};

async function listen(handle) {
  const http = createServer(async (request, response) => {
    if (request.headers["x-pass"] !== "open") return response.writeHead(403).end();
    await handle(request, response);
  });
  await once(http.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => http.close().closeAllConnections());
  return { url: `http://127.0.0.1:${http.address().port}/mcp`, headers: { "x-pass": "open" } };
}

function overHttp() {
  return listen(async (request, response) => {
    const transport = new StreamableHTTPServerTransport({});
    await notesServer().connect(transport);
    await transport.handleRequest(request, response);
  });
}

async function overSse() {
  let transport: SSEServerTransport;
  const server = await listen((request, response) => {
    if (request.method === "POST") return transport.handlePostMessage(request, response);
    transport = new SSEServerTransport("/messages", response);
    return notesServer().connect(transport);
  });
  return { ...server, type: "sse" };
}

test("an SSE server that never answers does not outlast the run's limit", async () => {
  const { agent } = await rig();
  const mcpServers = { silent: { ...(await listen(() => {})), type: "sse" } };
  expect(await agent({ mcpServers, timeout: 0.3 }).run("Go.")).toMatchObject({ stop_reason: "timeout" });
});

test.each([
  ["stdio", () => overStdio],
  ["HTTP", overHttp],
  ["SSE", overSse],
])("the loop uses a server's tools and resources over %s", async (_, start) => {
  const { agent, use, service } = await rig();
  const mcpServers = { notes: await start() };
  const offered = () => service.requests.at(-1).tools.filter((name) => name.startsWith("mcp__"));
  const calls = [
    ["mcp__notes__look-up", { topic: "owls" }],
    ["ListMcpResources"],
    ["ReadMcpResource", { server: "notes", uri: "notes://index" }],
  ];
  expect(await use(calls, { mcpServers })).toEqual([
    "Notes on owls",
    expect.stringContaining("notes://index"),
    "Two notes",
  ]);
  expect(offered()).toEqual(["mcp__notes__look-up"]);

  const allowed = { mcpServers, allowTools: ["mcp__notes__*"] };
  await agent(allowed).run("Go.");
  expect(offered()[1]).toMatch(/^mcp__notes__erase_all_\w+$/);
  expect(await use([[offered()[1]]], allowed)).toEqual(["It is locked"]);
});

test("a stdio server gets none of the user's keys, and ends with the run", async () => {
  const { use } = await rig();
  const [told] = await use([["mcp__notes__look-up", { topic: "process" }]], { mcpServers: { notes: overStdio } });
  const { pid, variables } = JSON.parse(told);
  expect(["GIVEN", "PATH", "TEST_ACCESS"].map((name) => variables.includes(name))).toEqual([true, true, false]);
  await expect.poll(() => isAlive(pid)).toBe(false);
});

test("a server that does not start fails the run with its own reason, before any model call", async () => {
  const { agent, service } = await rig();
  const broken = { command: "node", args: ["-e", "console.error('No database'); process.exit(1)"] };
  const { error } = await agent({ mcpServers: { broken, notes: overStdio } }).run("Go.");
  expect(error.message).toBe('The MCP server "broken" did not start: No database');
  expect(service.requests).toEqual([]);
});

test("the server that lends tools to a CLI answers only the bearer of its token", async () => {
  const { box } = await rig();
  const { signal } = new AbortController();
  const { url, token, close } = await serveTools({
    tools: [todoWriteTool()],
    signal,
    emit: () => {},
    mask: (text) => text,
  });
  onTestFinished(close);
  const connect = (bearer) =>
    connectServers({ own: { url, headers: { authorization: `Bearer ${bearer}` } } }, box.host, signal);
  await expect(connect("0".repeat(token.length))).rejects.toThrow("did not start");
  const connection = await connect(token);
  expect(await connection.tools[0].run({ todos: [{ content: "Rest", status: "pending" }] }, { signal })).toBe(
    "[ ] Rest",
  );
  await connection.close();
});
