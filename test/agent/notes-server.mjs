// An MCP server with two tools and a resource. Run as a program, it serves stdio.
import { fileURLToPath } from "node:url";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import * as z from "zod";

export function notesServer() {
  const server = new McpServer({ name: "notes", version: "1.0.0" });
  const says = (text) => ({ content: [{ type: "text", text }] });
  server.registerTool(
    "look-up",
    { inputSchema: { topic: z.string() }, annotations: { readOnlyHint: true } },
    ({ topic }) =>
      says(
        topic === "process"
          ? JSON.stringify({ pid: process.pid, variables: Object.keys(process.env) })
          : `Notes on ${topic}`,
      ),
  );
  server.registerTool("erase.all", {}, () => ({ ...says("It is locked"), isError: true }));
  server.registerResource("index", "notes://index", {}, ({ href }) => ({
    contents: [{ uri: href, text: "Two notes" }],
  }));
  return server;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) await notesServer().connect(new StdioServerTransport());
