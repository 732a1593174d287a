import type { ToolAnnotations } from "@modelcontextprotocol/sdk/types.js";
import * as z from "zod";
import { defineTool, type McpTool } from "../tool.js";

export type Json = Record<string, unknown>;

interface ThreadToolDefinition<Shape extends z.ZodRawShape> {
  name: string;
  title: string;
  description: string;
  input: Shape;
  annotations: ToolAnnotations;
  run(input: z.output<z.ZodObject<Shape>>): Json | Json[] | Promise<Json>;
}

/**
 * A tool in Super Agents' envelope: the text is JSON, and that of an error is `{ "error": ... }`.
 * As there, unknown arguments are ignored, and an empty string is an argument left out.
 */
export function jsonTool<Shape extends z.ZodRawShape>({
  input,
  run,
  ...listing
}: ThreadToolDefinition<Shape>): McpTool {
  const tool = defineTool({
    ...listing,
    input: z.object(input),
    output: z.looseObject({}),
    async run(given) {
      const result = await run(given);
      return { data: Array.isArray(result) ? { items: result } : result, text: JSON.stringify(result) };
    },
  });
  return {
    listing: tool.listing,
    async call(args, call) {
      const result = await tool.call(
        Object.fromEntries(Object.entries(args).filter(([, value]) => value !== "")),
        call,
      );
      const [block] = result.content;
      if (!result.isError || block?.type !== "text") return result;
      return { ...result, content: [{ type: "text", text: JSON.stringify({ error: block.text }) }] };
    },
  };
}
