import * as z from "zod";
import { nameWithinWorkspace } from "../../../material/workspace.js";
import type { ProgressEvent } from "../../events.js";
import type { Parser } from "../../parsing/parser.js";
import { failed } from "../../seat-error.js";
import { SERVED_PREFIX } from "../../tool-server-name.js";
import { type Spending, subtractTotal } from "../vendor.js";
import { createClaudeParser } from "./parser.js";

const FILE_TOOLS = ["Write", "Edit", "NotebookEdit"];

/** The schema is an argument, and Windows allows 32,767 characters for all of them. */
const MAX_SCHEMA_CHARS = 16_000;

const structuredSchema = z.looseObject({ type: z.literal("result"), structured_output: z.looseObject({}) });
const gaveUpSchema = z.object({ subtype: z.literal("error_max_structured_output_retries") });
const reminderSchema = z.looseObject({
  isSynthetic: z.literal(true),
  message: z.object({
    content: z.tuple([z.looseObject({ text: z.string().startsWith("[structured-output-enforce]") })]),
  }),
});

type ToolCallEvent = Extract<ProgressEvent, { type: "tool_call" }>;
type ToolResultEvent = Extract<ProgressEvent, { type: "tool_result" }>;

const inputSchema = z.object({ command: z.string(), file_path: z.string(), notebook_path: z.string() }).partial();

/** Claude reports commands and changed files only as the calls that made them. */
function listEffects(
  { name, input, call_id }: ToolCallEvent,
  { output, is_error }: ToolResultEvent,
  workspace: string,
): ProgressEvent[] {
  const { command, file_path, notebook_path } = inputSchema.safeParse(input).data ?? {};
  const exitCode = is_error ? /^Exit code (\d+)/.exec(output)?.[1] : "0";
  if (name === "Bash" && command !== undefined && exitCode !== undefined) {
    return [{ type: "command", call_id, command, output, exit_code: Number(exitCode) }];
  }
  const path = file_path ?? notebook_path;
  if (is_error || path === undefined || !FILE_TOOLS.includes(name)) return [];
  return [
    {
      type: "file_change",
      path: nameWithinWorkspace(workspace, path),
      kind: /^File created/.test(output) ? "add" : "update",
    },
  ];
}

/** The value is the answer. A reminder to give it starts the answer anew, unlike Claude Code's other messages. */
function rewriteStructured(value: unknown): unknown {
  const result = structuredSchema.safeParse(value).data;
  if (result) return { ...result, result: JSON.stringify(result.structured_output) };
  const reminder = reminderSchema.safeParse(value).data;
  return reminder ? { ...reminder, isSynthetic: false } : value;
}

/** It becomes a tool's input, which must be an object. Claude Code refuses a `$schema` other than draft 7. */
export function adaptSchema({ $schema, ...schema }: Record<string, unknown>): Record<string, unknown> | undefined {
  return schema.type === "object" && JSON.stringify(schema).length <= MAX_SCHEMA_CHARS ? schema : undefined;
}

export function createAgentParser(workspace: string): Parser {
  const base = createClaudeParser();
  const calls = new Map<string, ToolCallEvent>();
  const translate = (event: ProgressEvent): ProgressEvent[] => {
    if (event.type === "tool_call") {
      if (event.name.startsWith(SERVED_PREFIX)) return [];
      calls.set(event.call_id, event);
    }
    if (event.type !== "tool_result") return [event];
    const call = calls.get(event.call_id);
    return call ? [...listEffects(call, event, workspace), event] : [];
  };
  let gaveUp = false;
  return {
    ...base,
    accept(value) {
      gaveUp ||= gaveUpSchema.safeParse(value).success;
      return (base.accept?.(rewriteStructured(value)) ?? []).flatMap(translate);
    },
    finish(end) {
      const ending = base.finish(end);
      if (!gaveUp || ending.type === "completed") return ending;
      const invalid = failed("unparseable", ending.error.message, "Ask it to correct that.");
      return { ...ending, ...invalid, stop_reason: "invalid_output" };
    },
  };
}

export function subtractSpending({ usage, cost_usd }: Spending, earlier: Spending): Spending {
  return { usage, cost_usd: subtractTotal(cost_usd, earlier.cost_usd) };
}
