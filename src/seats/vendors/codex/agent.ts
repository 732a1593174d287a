import * as z from "zod";
import { nameWithinWorkspace } from "../../../material/workspace.js";
import type { ProgressEvent, Usage } from "../../events.js";
import type { Parser } from "../../parsing/parser.js";
import { type Spending, subtractTotal } from "../vendor.js";
import { createCodexParser } from "./parser.js";

const stepSchema = z.object({
  type: z.enum(["item.started", "item.completed"]),
  item: z.discriminatedUnion("type", [
    z.object({ type: z.literal("command_execution"), id: z.string(), command: z.string() }),
    z.object({ type: z.literal("web_search"), id: z.string(), query: z.string() }),
    z.object({
      type: z.literal("file_change"),
      status: z.literal("completed"),
      changes: z.array(z.object({ path: z.string(), kind: z.enum(["add", "update", "delete"]) })),
    }),
  ]),
});

function translateStep(value: unknown, workspace: string): ProgressEvent[] {
  const { type, item } = stepSchema.safeParse(value).data ?? {};
  // A command is on record from its start, since Codex may be killed before its end.
  if (type === "item.started" && item?.type === "command_execution")
    return [{ type: "tool_call", call_id: item.id, name: "shell", input: { command: item.command } }];
  if (type !== "item.completed") return [];
  if (item?.type === "web_search")
    return [{ type: "tool_call", call_id: item.id, name: "web_search", input: { query: item.query } }];
  if (item?.type !== "file_change") return [];
  return item.changes.map(({ path, kind }) => ({
    type: "file_change",
    path: nameWithinWorkspace(workspace, path),
    kind,
  }));
}

export function createAgentParser(workspace: string): Parser {
  const base = createCodexParser({ reportsTools: false });
  return { ...base, accept: (value) => [...(base.accept?.(value) ?? []), ...translateStep(value, workspace)] };
}

const closedObjectSchema = z
  .object({
    additionalProperties: z.literal(false),
    properties: z.record(z.string(), z.unknown()),
    required: z.array(z.string()),
  })
  .refine(({ properties, required }) => Object.keys(properties).every((name) => required.includes(name)));

function isStrict(node: unknown): boolean {
  if (typeof node !== "object" || node === null) return true;
  const isObject = "type" in node && [node.type].flat().includes("object");
  return (!isObject || closedObjectSchema.safeParse(node).success) && Object.values(node).every(isStrict);
}

/** Codex asks for OpenAI's strict mode, in which an object must require all its properties and allow no others. */
export function adaptSchema(schema: Record<string, unknown>): Record<string, unknown> | undefined {
  return schema.type === "object" && isStrict(schema) ? schema : undefined;
}

export function subtractSpending({ usage }: Spending, earlier: Spending): Spending {
  const own = (field: keyof Usage): number | undefined => subtractTotal(usage?.[field], earlier.usage?.[field]);
  return {
    usage: usage && {
      input_tokens: own("input_tokens") ?? 0,
      output_tokens: own("output_tokens") ?? 0,
      cached_input_tokens: own("cached_input_tokens"),
      reasoning_tokens: own("reasoning_tokens"),
    },
  };
}
