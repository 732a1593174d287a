import type { CallToolResult, Tool as Listing, ToolAnnotations } from "@modelcontextprotocol/sdk/types.js";
import * as z from "zod";
import { readErrorMessage, UsageError } from "../base/errors.js";
import { checkedArguments } from "./confinement.js";

export interface McpCall {
  /** The client has cancelled the call, or has gone. A tool that is waiting should return what it has. */
  signal: AbortSignal;
  /** Sends a progress notification, if the client asked for them. */
  progress(message: string): void;
}

interface McpToolDefinition<Input extends z.ZodObject, Output extends z.ZodObject> {
  name: string;
  title: string;
  description: string;
  input: Input;
  output: Output;
  annotations: ToolAnnotations;
  /** Some hosts show the model only `text` and others only `data`, so each must stand alone. */
  run(input: z.output<Input>, call: McpCall): Promise<{ data: z.output<Output>; text: string }>;
}

export interface McpTool {
  listing: Listing;
  /** Never rejects: what goes wrong is a tool error, which a model can read and correct. */
  call(args: Record<string, unknown>, call: McpCall): Promise<CallToolResult>;
}

/** Tools that are served together, and what a model should know about them as a whole. */
export interface Toolset {
  instructions: string;
  tools: McpTool[];
}

export const LOCAL_READ: ToolAnnotations = { readOnlyHint: true, openWorldHint: false };
export const LOCAL_WRITE: ToolAnnotations = {
  readOnlyHint: false,
  destructiveHint: false,
  idempotentHint: true,
  openWorldHint: false,
};

const objectSchema = z.looseObject({ type: z.literal("object") });

/** Without `$schema`, which some hosts' validators reject. As input, so that a result may gain fields later. */
function toJsonSchema(schema: z.ZodObject): Listing["inputSchema"] {
  const { $schema: _, ...rest } = z.toJSONSchema(schema, { io: "input" });
  return objectSchema.parse(rest);
}

function describeError(error: unknown): string {
  if (error instanceof UsageError) return `${error.code}: ${error.message}\n${error.hints.mcp}`;
  return `internal: ${readErrorMessage(error)}\nThis is a fault in SuperBrain, not in the arguments. Tell the user.`;
}

export function defineTool<Input extends z.ZodObject, Output extends z.ZodObject>({
  input,
  output,
  run,
  ...listing
}: McpToolDefinition<Input, Output>): McpTool {
  return {
    listing: { ...listing, inputSchema: toJsonSchema(input), outputSchema: toJsonSchema(output) },
    async call(args, call) {
      try {
        // Models often write null for an argument that they mean to leave out.
        const given = Object.fromEntries(Object.entries(args).filter(([, value]) => value !== null));
        const { data, text } = await run(checkedArguments(input, given), call);
        return { content: [{ type: "text", text }], structuredContent: output.parse(data) };
      } catch (error) {
        return { content: [{ type: "text", text: describeError(error) }], isError: true };
      }
    },
  };
}
