import { resolve } from "node:path";
import type * as z from "zod";
import { buildAgent, checkTool, conversationsOf, runTogether } from "./app/agent/agent.js";
import { startConsultation } from "./app/agent/consult.js";
import type {
  Agent,
  AgentEvent,
  AgentOptions,
  AgentResult,
  ConversationSummary,
  Running,
  RunOptions,
  Surroundings,
  Task,
  ToolDefinition,
} from "./contracts/agent.js";
import type { Audit } from "./contracts/audit.js";
import type { ConsultOptions } from "./contracts/consult-options.js";
import { currentHost, type Host } from "./contracts/host.js";
import type { JournalEntry } from "./contracts/journal.js";
import type { Request } from "./contracts/request.js";

export type { Hooks, ToolUse } from "./contracts/agent-hooks.js";
export { UsageError } from "./contracts/errors.js";
export type {
  Agent,
  AgentEvent,
  AgentOptions,
  AgentResult,
  Audit,
  ConsultOptions,
  ConversationSummary,
  JournalEntry,
  Request as ConsultRequest,
  RunOptions,
  Task,
  ToolDefinition,
};

function hostFor(given: Surroundings | undefined): Host {
  const host = currentHost();
  return { ...host, cwd: resolve(given?.cwd ?? host.cwd), env: given?.env ?? host.env };
}

/**
 * Puts a question to the table. Await the audit record, or iterate over the journal's entries as they are written.
 * Rejects with a UsageError only if nothing was sent; a seat's failure, and an abort, are in the record.
 */
export function consult(request: string | Request, options: ConsultOptions = {}): Running<JournalEntry, Audit> {
  return startConsultation(request, options, hostFor(options));
}

/** An agent on Claude Code, on Codex or, for an API seat, on the in-process loop. It starts nothing until `run`. */
export function createAgent(options: AgentOptions): Agent {
  return buildAgent(options, hostFor(options));
}

/** Gives one task to several agents at once. Results keep their order, and an event's `agent` is an index into it. */
export function runAll(
  agents: readonly Agent[],
  task: string | Task,
  options: RunOptions = {},
): Running<AgentEvent & { agent: number }, AgentResult[]> {
  return runTogether(agents, task, options);
}

/** A tool that works on every runtime. Throws a UsageError at once for a name or an input that one would refuse. */
export function defineTool<Input extends z.ZodObject>(definition: ToolDefinition<Input>): ToolDefinition<Input> {
  checkTool(definition);
  return definition;
}

/** The agents' conversations that can be resumed or forked, the most recently used first. */
export async function listConversations(options?: Surroundings): Promise<ConversationSummary[]> {
  return conversationsOf(hostFor(options));
}
