import * as z from "zod";
import { nameIn } from "../../../material/workspace.js";
import type { Policy } from "../../agent.js";
import type { ProgressEvent } from "../../events.js";
import { SERVED_PREFIX, TOOL_SERVER } from "../../loop/tool-names.js";
import type { Parser } from "../../parsing/parser.js";
import { growth, rebriefed, type Start, TOOL_TIMEOUT_S, type Vendor } from "../agent-vendor.js";
import { createClaudeParser } from "./parser.js";

const READING = ["Read", "Glob", "Grep"];
const WRITING = ["Write", "Edit", "NotebookEdit"];

/** With -p nobody can be asked, so whatever a mode does not allow by itself is refused. */
const MODES: Record<Policy, { mode: string; tools: string[] }> = {
  "read-only": { mode: "dontAsk", tools: READING },
  "workspace-write": { mode: "acceptEdits", tools: [...READING, ...WRITING] },
  // bypassPermissions is refused for root, so these are allowed by name.
  "full-access": { mode: "dontAsk", tools: [...READING, ...WRITING, "Bash"] },
};

function invocation({ assignment, options, server, earlier, file }: Start): ReturnType<Vendor["invocation"]> {
  const { policy, instructions, prompt } = assignment;
  const { mode, tools } = MODES[policy];
  const confined = policy !== "full-access";
  const settings = {
    disableAllHooks: true,
    permissions: {
      allow: [`mcp__${TOOL_SERVER}`, ...(confined ? [] : tools)],
      blockReadsOutsideWorkingDirectories: confined,
    },
  };
  const served = server && { type: "http", url: server.url, headers: { Authorization: `Bearer ${server.token}` } };
  const args = [
    ["-p", "--output-format", "stream-json", "--verbose", "--permission-mode", mode, "--tools", tools.join(",")],
    // A repository's own settings can name programs to run, and -p would take them on trust.
    ["--setting-sources", "user", "--settings", JSON.stringify(settings), "--disable-slash-commands"],
    [
      "--mcp-config",
      file("mcp.json", JSON.stringify({ mcpServers: { [TOOL_SERVER]: served } })),
      "--strict-mcp-config",
    ],
    instructions ? ["--append-system-prompt-file", file("instructions.md", instructions)] : [],
    earlier ? ["--resume", earlier.session_id, ...(earlier.fork ? ["--fork-session"] : [])] : [],
    options,
  ];
  return {
    args: args.flat(),
    // Safe mode would switch our tool server off with the user's.
    env: { CLAUDE_CODE_SAFE_MODE: undefined, MCP_TOOL_TIMEOUT: String(TOOL_TIMEOUT_S * 1000) },
    // A prompt that starts with a slash is taken for a command.
    input: rebriefed(prompt.trimStart().startsWith("/") ? `Task: ${prompt}` : prompt, instructions, earlier),
  };
}

type Call = Extract<ProgressEvent, { type: "tool_call" }>;
type Result = Extract<ProgressEvent, { type: "tool_result" }>;

const inputSchema = z.object({ command: z.string(), file_path: z.string(), notebook_path: z.string() }).partial();

/** Claude reports commands and changed files only as the calls that made them. */
function effectsOf({ name, input, call_id }: Call, { output, is_error }: Result, workspace: string): ProgressEvent[] {
  const { command, file_path, notebook_path } = inputSchema.safeParse(input).data ?? {};
  const exitCode = is_error ? /^Exit code (\d+)/.exec(output)?.[1] : "0";
  if (name === "Bash" && command !== undefined && exitCode !== undefined) {
    return [{ type: "command", call_id, command, output, exit_code: Number(exitCode) }];
  }
  const path = file_path ?? notebook_path;
  if (is_error || path === undefined || !WRITING.includes(name)) return [];
  return [
    { type: "file_change", path: nameIn(workspace, path), kind: /^File created/.test(output) ? "add" : "update" },
  ];
}

function parser(workspace: string): Parser {
  const base = createClaudeParser();
  const calls = new Map<string, Call>();
  const translate = (event: ProgressEvent): ProgressEvent[] => {
    if (event.type === "tool_call") {
      if (event.name.startsWith(SERVED_PREFIX)) return [];
      calls.set(event.call_id, event);
    }
    if (event.type !== "tool_result") return [event];
    const call = calls.get(event.call_id);
    return call ? [...effectsOf(call, event, workspace), event] : [];
  };
  return { ...base, accept: (value) => (base.accept?.(value) ?? []).flatMap(translate) };
}

export const claude: Vendor = {
  invocation,
  parser,
  ownSpending: ({ usage, cost_usd }, earlier) => ({ usage, cost_usd: growth(cost_usd, earlier.cost_usd) }),
};
