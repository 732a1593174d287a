import { randomBytes, timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import * as z from "zod";
import { readErrorMessage } from "../base/errors.js";
import { VERSION } from "../base/version.js";
import { DEFAULT_TOOL_OUTPUT_CHARS, type LoopSession } from "../seats/loop/session.js";
import { type Tool, withoutMiddle } from "../seats/loop/tool.js";
import { TOOL_SERVER } from "../seats/tool-server-name.js";

export interface ToolServer {
  url: string;
  token: string;
  close(): Promise<void>;
}

type Serving = Pick<LoopSession, "tools" | "signal" | "emit" | "mask">;

async function call(
  tool: Tool,
  input: unknown,
  { signal, emit, mask }: Serving,
): Promise<{ output: string; is_error: boolean }> {
  const callId = `call_${randomBytes(6).toString("hex")}`;
  emit({ type: "tool_call", call_id: callId, name: tool.name, input });
  const { text, is_error } = await tool.run(input, { callId, signal, emit }).then(
    (text) => ({ text, is_error: false }),
    (error: unknown) => ({ text: readErrorMessage(error), is_error: true }),
  );
  const outcome = { output: withoutMiddle(mask(text), DEFAULT_TOOL_OUTPUT_CHARS), is_error };
  emit({ type: "tool_result", call_id: callId, ...outcome });
  return outcome;
}

function createMcpServer(serving: Serving): Server {
  const server = new Server({ name: TOOL_SERVER, version: VERSION }, { capabilities: { tools: {} } });
  server.setRequestHandler(ListToolsRequestSchema, () => ({
    tools: serving.tools.map(({ name, description, inputSchema, readOnly }) => ({
      name,
      description,
      inputSchema: { ...inputSchema, type: "object" as const },
      annotations: { readOnlyHint: readOnly },
    })),
  }));
  server.setRequestHandler(CallToolRequestSchema, async ({ params }) => {
    const tool = serving.tools.find(({ name }) => name === params.name);
    if (!tool) throw new Error(`There is no tool ${params.name}.`);
    const { output, is_error } = await call(tool, params.arguments ?? {}, serving);
    return { content: [{ type: "text", text: output }], isError: is_error };
  });
  return server;
}

/** Serves tools over MCP on loopback, so that they run in the caller's process whichever program calls them. */
export async function serveTools(serving: Serving): Promise<ToolServer> {
  const token = randomBytes(24).toString("hex");
  const expected = Buffer.from(`Bearer ${token}`);
  const handle = async (request: IncomingMessage, response: ServerResponse): Promise<void> => {
    const given = Buffer.from(request.headers.authorization ?? "");
    if (given.length !== expected.length || !timingSafeEqual(given, expected))
      return void response.writeHead(403).end();
    if (request.method !== "POST") return void response.writeHead(405).end();
    // Without sessions, the SDK needs a server and a transport for each request.
    const server = createMcpServer(serving);
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
    response.once("close", () => void server.close());
    await server.connect(transport);
    await transport.handleRequest(request, response);
  };
  const http = createServer((request, response) => handle(request, response).catch(() => response.destroy()));
  await once(http.listen(0, "127.0.0.1"), "listening");
  const { port } = z.object({ port: z.number() }).parse(http.address());
  return {
    url: `http://127.0.0.1:${port}/mcp`,
    token,
    async close() {
      http.close().closeAllConnections();
      await once(http, "close");
    },
  };
}
