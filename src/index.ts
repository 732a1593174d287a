import { resolve } from "node:path";
import type * as z from "zod";
import { buildAgent, runTogether } from "./agent/agent.js";
import { summariseConversations } from "./agent/conversations.js";
import { customTool } from "./agent/custom-tool.js";
import { currentHost, type Host } from "./base/host.js";
import type { Running } from "./base/running.js";
import type { Request } from "./config/request-schema.js";
import { startConsultation } from "./consult/library.js";
import type { ConsultOptions } from "./consult/library-options.js";
import { startReview } from "./review/library.js";
import type { ReviewOptions } from "./review/library-options.js";
import type { Audit } from "./runs/audit.js";
import type { Finding } from "./runs/findings/schema.js";
import type { JournalEntry } from "./runs/journal.js";
import type {
  Agent,
  AgentEvent,
  AgentOptions,
  AgentResult,
  ConversationSummary,
  RunOptions,
  Surroundings,
  Task,
  ToolDefinition,
} from "./seats/agent.js";

export { UsageError } from "./base/errors.js";
export type { Hooks, ToolUse } from "./seats/agent-hooks.js";
export type {
  Agent,
  AgentEvent,
  AgentOptions,
  AgentResult,
  Audit,
  ConsultOptions,
  ConversationSummary,
  Finding,
  JournalEntry,
  Request as ConsultRequest,
  ReviewOptions,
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

/** Has the table review a change. It runs and fails as `consult` does, and the record has the ranked `findings`. */
export function review(options: ReviewOptions = {}): Running<JournalEntry, Audit> {
  return startReview(options, hostFor(options));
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
  customTool(definition);
  return definition;
}

/** The agents' conversations that can be resumed or forked, the most recently used first. */
export async function listConversations(options?: Surroundings): Promise<ConversationSummary[]> {
  return summariseConversations(hostFor(options));
}
