import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { SSEClientTransport } from "@modelcontextprotocol/sdk/client/sse.js";
import { DEFAULT_INHERITED_ENV_VARS } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import { readErrorMessage } from "../base/errors.js";
import type { Host } from "../base/host.js";
import { oneLine } from "../base/text.js";
import { VERSION } from "../base/version.js";
import { findProgram } from "../process/executable.js";
import { requestWithin } from "../process/mcp-request.js";
import { ChildTransport } from "../process/mcp-stdio.js";
import { within } from "../process/output.js";
import type { McpServer } from "../seats/agent.js";
import { Halt, unlessAborted } from "../seats/loop/halt.js";
import type { Tool } from "../seats/loop/tool.js";
import { seatError } from "../seats/seat-error.js";
import { resourceTools, serverTools } from "./tools/mcp.js";

const CONNECT_TIMEOUT_MS = 30_000;

export interface McpConnections {
  tools: Tool[];
  close(): Promise<void>;
}

function createTransport(server: McpServer, host: Host): Transport {
  if ("url" in server) {
    const HttpTransport = server.type === "sse" ? SSEClientTransport : StreamableHTTPClientTransport;
    return new HttpTransport(new URL(server.url), { requestInit: { headers: server.headers } });
  }
  const program = findProgram(server.command, host);
  if (!program) throw new Error(`${server.command} is not on PATH`);
  // As other MCP clients do, pass on only the basics, such as PATH and HOME, and none of the user's keys.
  const basics = Object.fromEntries(DEFAULT_INHERITED_ENV_VARS.map((name) => [name, host.env[name]]));
  const args = [...program.leadingArgs, ...(server.args ?? [])];
  return new ChildTransport({ command: program.command, args, cwd: host.cwd, env: { ...basics, ...server.env } });
}

/** Connects to every server, or to none: a task that counts on a tool should not start without it. */
export async function connectServers(
  servers: Record<string, McpServer>,
  host: Host,
  signal: AbortSignal,
): Promise<McpConnections> {
  const clients = new Map<string, Client>();
  const transports: Transport[] = [];
  const close = async (): Promise<void> => {
    await Promise.allSettled(transports.map((transport) => transport.close()));
  };
  const connect = async ([name, server]: [string, McpServer]): Promise<Tool[]> => {
    const client = new Client({ name: "superbrain", version: VERSION });
    clients.set(name, client);
    let transport: Transport | undefined;
    try {
      const created = createTransport(server, host);
      transport = created;
      transports.push(created);
      // The SDK's time limit and signal cover its first request, but not the wait for an SSE stream before that.
      const connecting = requestWithin(CONNECT_TIMEOUT_MS, (options) => client.connect(created, options), signal);
      const connected = await within(
        CONNECT_TIMEOUT_MS,
        unlessAborted(signal, () => connecting.then(() => true)),
      );
      if (!connected) throw new Error(`no answer within ${CONNECT_TIMEOUT_MS / 1000} s`);
      return await serverTools(name, client, signal);
    } catch (error) {
      const said = transport instanceof ChildTransport ? oneLine(transport.stderr) : "";
      const message = `The MCP server "${name}" did not start: ${said || readErrorMessage(error)}`;
      throw new Halt(
        "error",
        seatError("exit_failure", message, 'Check its command or address. An SSE server needs "type": "sse".'),
      );
    }
  };
  try {
    const tools = await Promise.all(Object.entries(servers).map(connect));
    return { tools: [...tools.flat(), ...resourceTools(clients)], close };
  } catch (error) {
    await close();
    throw error;
  }
}
