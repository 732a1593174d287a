import * as z from "zod";
import { nameIn } from "../../../material/workspace.js";
import type { ProgressEvent } from "../../events.js";
import type { Parser } from "../../parsing/parser.js";
import { SERVED_PREFIX } from "../../tool-server-name.js";
import { type Spending, subtractTotal } from "../vendor.js";
import { createClaudeParser } from "./parser.js";

const FILE_TOOLS = ["Write", "Edit", "NotebookEdit"];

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
    { type: "file_change", path: nameIn(workspace, path), kind: /^File created/.test(output) ? "add" : "update" },
  ];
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
  return { ...base, accept: (value) => (base.accept?.(value) ?? []).flatMap(translate) };
}

export function subtractSpending({ usage, cost_usd }: Spending, earlier: Spending): Spending {
  return { usage, cost_usd: subtractTotal(cost_usd, earlier.cost_usd) };
}
