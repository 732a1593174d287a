import type { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { CallToolResultSchema, type ContentBlock } from "@modelcontextprotocol/sdk/types.js";
import * as z from "zod";
import { computeHash } from "../../base/hash.js";
import { listed } from "../../base/text.js";
import { requestWithin } from "../../process/mcp-request.js";
import { type Tool, typedTool } from "../../seats/loop/tool.js";
import { MAX_TOOL_NAME_BYTES } from "../../seats/loop/tool-names.js";

const CALL_TIMEOUT_MS = 600_000;
const MAX_PAGES = 50;

const argumentsSchema = z.record(z.string(), z.unknown());

async function allPages<Page extends { nextCursor?: string | undefined }>(
  list: (params: { cursor?: string | undefined }) => Promise<Page>,
): Promise<Page[]> {
  const pages = [await list({})];
  for (let cursor = pages[0]?.nextCursor; cursor && pages.length < MAX_PAGES; cursor = pages.at(-1)?.nextCursor) {
    pages.push(await list({ cursor }));
  }
  return pages;
}

/** One name that a service refuses would fail every request. The hash keeps changed names apart. */
function offeredName(server: string, tool: string): string {
  const name = `mcp__${server}__${tool}`;
  if (/^[\w-]+$/.test(name) && name.length <= MAX_TOOL_NAME_BYTES) return name;
  return `${name.replace(/[^\w-]/g, "_").slice(0, MAX_TOOL_NAME_BYTES - 7)}_${computeHash(name).slice(0, 6)}`;
}

function textOfResource(resource: { uri: string; text: string } | { uri: string }): string {
  return "text" in resource ? resource.text : `[${resource.uri} is binary]`;
}

function textOfBlock(block: ContentBlock): string {
  if (block.type === "text") return block.text;
  if (block.type === "resource") return textOfResource(block.resource);
  return block.type === "resource_link" ? `[resource ${block.uri}]` : `[${block.type}, which cannot be shown]`;
}

export async function serverTools(server: string, client: Client, signal: AbortSignal): Promise<Tool[]> {
  if (!client.getServerCapabilities()?.tools) return [];
  const pages = await allPages((params) => client.listTools(params, { signal }));
  return pages
    .flatMap((page) => page.tools)
    .map(({ name, description = "", inputSchema, annotations }) => ({
      name: offeredName(server, name),
      description,
      inputSchema,
      readOnly: annotations?.readOnlyHint === true,
      async run(input, context) {
        const call = { name, arguments: argumentsSchema.parse(input) };
        const reply = await requestWithin(
          CALL_TIMEOUT_MS,
          (options) => client.callTool(call, undefined, options),
          context.signal,
        );
        const { content, structuredContent, isError } = CallToolResultSchema.parse(reply);
        const text = content.map(textOfBlock).join("\n") || (JSON.stringify(structuredContent) ?? "");
        if (isError) throw new Error(text);
        return text;
      },
    }));
}

export function resourceTools(clients: ReadonlyMap<string, Client>): Tool[] {
  const servers = [...clients].flatMap(([name, client]) => (client.getServerCapabilities()?.resources ? name : []));
  if (servers.length === 0) return [];
  const findClient = (server: string): Client => {
    const client = clients.get(server);
    if (!client) throw new Error(`There is no server ${server}. Those with resources are ${listed(servers)}.`);
    return client;
  };
  const fetchResources = async (server: string, signal: AbortSignal): Promise<string[]> => {
    const pages = await allPages((params) => findClient(server).listResources(params, { signal }));
    return pages
      .flatMap((page) => page.resources)
      .map(({ uri, name, description }) => JSON.stringify({ server, uri, name, description }));
  };
  return [
    typedTool({
      name: "ListMcpResources",
      description: `Lists the resources of these MCP servers: ${listed(servers)}.`,
      readOnly: true,
      input: z.object({ server: z.string().optional().describe("All of them by default.") }),
      async run({ server }, { signal }) {
        const lists = await Promise.all(
          (server ? [server] : servers).map((name) => fetchResources(name, AbortSignal.any([signal]))),
        );
        return lists.flat().join("\n") || "There are none.";
      },
    }),
    typedTool({
      name: "ReadMcpResource",
      description: "Reads a resource of an MCP server.",
      readOnly: true,
      input: z.object({ server: z.string(), uri: z.string() }),
      async run({ server, uri }, { signal }) {
        const { contents } = await findClient(server).readResource({ uri }, { signal: AbortSignal.any([signal]) });
        return contents.map(textOfResource).join("\n");
      },
    }),
  ];
}
