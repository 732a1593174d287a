import { PassThrough } from "node:stream";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { onTestFinished } from "vitest";
import { confinedHost } from "../../../src/mcp/confinement.js";
import { serve } from "../../../src/mcp/server.js";
import { threadTools } from "../../../src/mcp/threads/toolset.js";
import { superAgentsClient } from "./client.js";

/** Serves the thread tools in the test's process, which saves a start. `options` are those of `superbrain mcp`. */
export async function serveThreads(box, options = {}) {
  const [input, output] = [new PassThrough(), new PassThrough()];
  const warn = () => {};
  const served = serve([await threadTools(confinedHost(options, box.host), options, warn)], { input, output, warn });
  const client = new Client({ name: "test", version: "1" });
  // The framing is the same in both directions, and only the server's transport takes streams.
  await client.connect(new StdioServerTransport(output, input));
  onTestFinished(() => {
    input.end();
    return served;
  });
  return superAgentsClient(client);
}
