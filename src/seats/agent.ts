import type * as z from "zod";
import type { Running } from "../base/running.js";
import type { WorktreeReport } from "../material/worktree-state.js";
import type { Hooks, ToolUse } from "./agent-hooks.js";
import type { ProgressEvent, SeatError, Usage } from "./events.js";

/** `danger-full-access` is a thread's name for `full-access`. */
export const POLICIES = ["read-only", "workspace-write", "full-access", "danger-full-access"] as const;
export type Policy = "read-only" | "workspace-write" | "full-access";

export interface ToolDefinition<Input extends z.ZodObject = z.ZodObject> {
  /** Letters, digits and underscores. */
  name: string;
  description: string;
  input: Input;
  /** The tool changes nothing, so it may run beside other such calls. */
  readOnly?: boolean | undefined;
  /** A string goes to the model as it is, anything else as JSON. What it throws goes to the model as an error. */
  run(input: z.output<Input>, context: { signal: AbortSignal }): unknown;
}

/** A tool whose arguments are described, and checked, by a JSON Schema of `"type": "object"`. */
export interface JsonToolDefinition extends Omit<ToolDefinition, "input"> {
  inputSchema: Record<string, unknown>;
}

export type McpServer =
  | {
      type?: "stdio" | undefined;
      command: string;
      args?: string[] | undefined;
      env?: Record<string, string> | undefined;
    }
  | { type?: "http" | "sse" | undefined; url: string; headers?: Record<string, string> | undefined };

export interface Subagent {
  /** Tells the model when to use it. */
  description: string;
  instructions: string;
  /** Narrows the parent's tools to these. */
  tools?: string[] | undefined;
}

/** A preset or configured seat as `NAME[:MODEL]`, or an object as in the config file's `seats`. */
export type SeatChoice = string | Record<string, unknown>;

/** In place of the process's own. */
export interface Surroundings {
  cwd?: string | undefined;
  env?: Readonly<Record<string, string | undefined>> | undefined;
}

/** What only the in-process loop can honour. Claude Code and Codex refuse these rather than ignore them. */
export interface LoopOptions {
  /** Tools to offer beyond the policy's. `*` matches any characters. */
  allowTools?: string[] | undefined;
  /** Tools never to offer. Only a tool allowed by its exact name escapes a pattern here. */
  denyTools?: string[] | undefined;
  /** Asked before every tool call. Anything but `true` refuses it; a string is the reason that the model gets. */
  canUseTool?: ((use: ToolUse) => boolean | string | Promise<boolean | string>) | undefined;
  /** Gives the model the AskUser tool. */
  askUser?: ((question: { question: string; options?: string[] | undefined }) => string | Promise<string>) | undefined;
  hooks?: Hooks | undefined;
  mcpServers?: Record<string, McpServer> | undefined;
  subagents?: Record<string, Subagent> | undefined;
  /** Model calls in one run, those of sub-agents included; 50 by default. */
  maxTurns?: number | undefined;
  /** No further model call is made once this much is spent. The seat needs a `price` or a listed model. */
  maxCostUsd?: number | undefined;
  /** Retries of one model call after a 429, a 5xx or a broken connection; 3 by default. */
  maxRetries?: number | undefined;
  /** A longer tool result loses its middle; 50,000 by default. */
  maxToolOutputChars?: number | undefined;
}

export interface AgentOptions extends LoopOptions, Surroundings {
  /** Give this or `model`. */
  seat?: SeatChoice | undefined;
  /** A model's name alone, such as `claude-sonnet-4-6`. It runs on the loop, through the API that serves it. */
  model?: string | undefined;
  /** The config file that names the seat. */
  config?: string | undefined;
  /** The folder to work in; by default the working folder, or that of the conversation being continued. */
  workspace?: string | undefined;
  /** Work in a new git worktree of the workspace's repository, on a new branch. */
  worktree?: boolean | undefined;
  /** `read-only` by default. */
  policy?: Policy | "danger-full-access" | undefined;
  /** Commands that it may run under `workspace-write`, such as `npm test`. One that ends in ` *` takes arguments. */
  allowCommands?: string[] | undefined;
  /** Switches on the web search of Claude Code or Codex. */
  webSearch?: boolean | undefined;
  /** Replaces the runtime's own system prompt. */
  systemPrompt?: string | undefined;
  /** Added to the system prompt. */
  instructions?: string | undefined;
  /** Also add the workspace's AGENTS.md. */
  agentsMd?: boolean | undefined;
  /** Sends the workspace's branch, changed files and latest commits with each task. */
  gitStatus?: boolean | undefined;
  /** Each run goes on with the conversation of the one before. */
  remember?: boolean | undefined;
  tools?: (ToolDefinition | JsonToolDefinition)[] | undefined;
  /** A folder of Agent Skills, or one skill's folder. */
  skills?: string | undefined;
  /** Also offers the skills commit, debug, review, simplify and test. A task can name one without this. */
  bundledSkills?: boolean | undefined;
  /** Seconds for one run; 1,800 by default. */
  timeout?: number | undefined;
}

export interface Task {
  instruction: string;
  /** Files, folders and globs, sent with the instruction. */
  files?: string[] | undefined;
  /** One of the agent's skills or a bundled one, to be followed for this task. */
  skill?: string | undefined;
  /** A JSON Schema that the answer must satisfy. */
  output_schema?: Record<string, unknown> | undefined;
}

export interface RunOptions {
  signal?: AbortSignal | undefined;
  /** Continues a conversation, named by its id, the id of one of its runs, a unique prefix or `last`. */
  resume?: string | undefined;
  /** Continues a copy of a conversation, and leaves the original as it is. */
  fork?: string | undefined;
  /** Kept in the run's record; no model sees it. */
  metadata?: Record<string, unknown> | undefined;
}

export type AgentEvent = ProgressEvent;

export type StopReason =
  "completed" | "invalid_output" | "max_turns" | "max_cost" | "blocked" | "timeout" | "cancelled" | "error";

export interface AgentResult {
  schema_version: 1;
  run_id: string;
  /** Pass it as `resume` or `fork`. */
  conversation_id: string;
  seat: string;
  ok: boolean;
  stop_reason: StopReason;
  /** The answer, or after a failure what there was of it. */
  text: string;
  /** The answer's JSON value, when it satisfies the task's output_schema. */
  output?: unknown;
  error?: SeatError | undefined;
  model?: string | undefined;
  usage?: Usage | undefined;
  cost_usd?: number | undefined;
  /** `cost_usd` is an estimate at API rates. */
  cost_estimated?: boolean | undefined;
  duration_ms: number;
  file_changes: { path: string; kind: "add" | "update" | "delete" }[];
  /** For a run in a worktree, which is removed only if nothing has changed in it. */
  worktree?: WorktreeReport | undefined;
  warnings: string[];
}

export interface Agent {
  /** Rejects with a UsageError only if nothing was sent. Any later failure is a result with `ok: false`. */
  run(task: string | Task, options?: RunOptions): Running<AgentEvent, AgentResult>;
}

export interface ConversationSummary {
  id: string;
  seat: string;
  workspace: string;
  /** The start of its first instruction. */
  title: string;
  /** Oldest first. */
  run_ids: string[];
  updated_at: string;
  forked_from?: string | undefined;
}

export type ConversationMessage = { run_id: string; text: string } & (
  | { role: "user" }
  /** `events` are its tool calls, commands and changed files. Unless `ok`, `text` is what there was of an answer. */
  | { role: "assistant"; ok: boolean; events: AgentEvent[] }
);

export interface StoredConversation extends ConversationSummary {
  /** Oldest first. A fork's begin with those that it was forked from. */
  messages: ConversationMessage[];
  /** Its first runs have been pruned, and their messages with them. */
  pruned: boolean;
}
