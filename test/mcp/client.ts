import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { onTestFinished } from "vitest";
import { BIN } from "../support/sandbox.js";

/** Starts `superbrain mcp` in a sandbox, and connects the SDK's client to it. */
export async function connect(box, args: string[] = [], cwd: string = box.project) {
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: [BIN, "mcp", ...args],
    env: box.env,
    cwd,
  });
  const client = new Client({ name: "test", version: "1" });
  await client.connect(transport);
  onTestFinished(() => client.close());
  // From here on the client checks each result against its tool's output schema.
  const { tools } = await client.listTools();

  async function call(name: string, input = {}, options = {}) {
    // The usual limits would let a busy machine decide the result.
    const patience = ["consult", "follow_up", "resume", "wait"].includes(name) ? { wait_s: 110 } : {};
    const request = { name: `superbrain_${name}`, arguments: { ...patience, ...input } };
    const result = await client.callTool(request, undefined, { timeout: 120_000, ...options });
    return { data: result.structuredContent, text: result.content[0].text, isError: result.isError ?? false };
  }
  return { client, tools, call, pid: transport.pid! };
}
