import type { Readable, Writable } from "node:stream";
import { setImmediate as nextTurn } from "node:timers/promises";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import {
  CallToolRequestSchema,
  ErrorCode,
  ListToolsRequestSchema,
  McpError,
  type ProgressToken,
  type ServerNotification,
} from "@modelcontextprotocol/sdk/types.js";
import { clip, oneLine } from "../base/text.js";
import { VERSION } from "../base/version.js";
import type { McpCall, Toolset } from "./tool.js";

export interface Channel {
  input: Readable;
  /** Carries the protocol and nothing else. */
  output: Writable;
  warn(line: string): void;
}

/** Some clients restart their time limit at each notification, so a quiet wait sends them too. */
const HEARTBEAT_MS = 10_000;

function createProgressSender(
  progressToken: ProgressToken | undefined,
  send: (notification: ServerNotification) => Promise<void>,
): McpCall["progress"] {
  let progress = 0;
  return (message) => {
    if (progressToken === undefined) return;
    send({ method: "notifications/progress", params: { progressToken, progress: ++progress, message } }).catch(
      () => {},
    );
  };
}

/** Serves until the client closes its end. The SDK's low-level server is used so that the tools word their own errors. */
export async function serve(toolsets: Toolset[], { input, output, warn }: Channel): Promise<void> {
  const tools = toolsets.flatMap((toolset) => toolset.tools);
  const instructions = toolsets.map((toolset) => toolset.instructions).join("\n\n");
  const server = new Server({ name: "superbrain", version: VERSION }, { capabilities: { tools: {} }, instructions });
  const closing = new AbortController();
  const pending = new Set<Promise<unknown>>();

  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: tools.map(({ listing }) => listing) }));
  server.setRequestHandler(CallToolRequestSchema, ({ params }, { signal, sendNotification }) => {
    const tool = tools.find(({ listing }) => listing.name === params.name);
    if (!tool) {
      const names = tools.map(({ listing }) => listing.name).join(", ");
      throw new McpError(ErrorCode.InvalidParams, `There is no tool ${clip(params.name, 80)}. Use one of: ${names}.`);
    }
    const progress = createProgressSender(params._meta?.progressToken, sendNotification);
    const heartbeat = setInterval(progress, HEARTBEAT_MS, "still working");
    const result = tool.call(params.arguments ?? {}, { signal: AbortSignal.any([signal, closing.signal]), progress });
    pending.add(result);
    return result.finally(() => {
      clearInterval(heartbeat);
      pending.delete(result);
    });
  });
  server.onerror = (error) => warn(`warning: ${clip(oneLine(error.message), 300)}`);

  const ended = new Promise<void>((resolve) => {
    server.onclose = resolve;
    input.once("end", resolve).once("close", resolve);
  });
  await server.connect(new StdioServerTransport(input, output));
  await ended;
  // A client may close its end straight after its last request, and still read the replies.
  closing.abort();
  await nextTurn();
  await Promise.all(pending);
  await nextTurn();
  await new Promise((resolve) => output.write("", resolve));
}
