import type * as z from "zod";
import { buildAgent, runTogether } from "./agent/agent.js";
import { summariseConversations } from "./agent/conversations.js";
import { customTool } from "./agent/custom-tool.js";
import { type Running, startRunning } from "./base/running.js";
import type { Request } from "./config/request-schema.js";
import { startConsultation } from "./consult/library.js";
import type { ConsultOptions } from "./consult/library-options.js";
import type { RunSummary } from "./history/index/summary.js";
import type { RunList, RunQuery } from "./history/run-query.js";
import { checkOptions, checkText, resolveHost } from "./library/host.js";
import type { ReadRunOptions, ResumeOptions } from "./library/options.js";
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
  JsonToolDefinition,
  RunOptions,
  StoredConversation,
  Surroundings,
  Task,
  ToolDefinition,
} from "./seats/agent.js";

export { UsageError } from "./base/errors.js";
export { postReview, renderDigest, renderReview } from "./library/reports.js";
export type { ThreadOptions, TurnOptions, TurnReceipt } from "./library/thread-types.js";
export { threads } from "./library/threads.js";
export type { Hooks, ToolUse } from "./seats/agent-hooks.js";
export type { ThreadView, TurnView } from "./seats/session/thread.js";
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
  JsonToolDefinition,
  ReadRunOptions,
  Request as ConsultRequest,
  ResumeOptions,
  ReviewOptions,
  RunList,
  RunOptions,
  RunQuery,
  RunSummary,
  StoredConversation,
  Task,
  ToolDefinition,
};

/**
 * Puts a question to the table. Await the audit record, or iterate over the journal's entries as they are written.
 * Rejects with a UsageError only if nothing was sent; a seat's failure, and an abort, are in the record.
 */
export function consult(request: string | Request, options: ConsultOptions = {}): Running<JournalEntry, Audit> {
  return startConsultation(request, options, resolveHost(options));
}

/** Has the table review a change. It runs and fails as `consult` does, and the record has the ranked `findings`. */
export function review(options: ReviewOptions = {}): Running<JournalEntry, Audit> {
  return startReview(options, resolveHost(options));
}

/** Asks a run's table more, with the earlier exchange as context. It runs and fails as `consult` does. */
export function followUp(
  id: string,
  request: string | Request,
  options: ConsultOptions = {},
): Running<JournalEntry, Audit> {
  return startConsultation(request, options, resolveHost(options), { id });
}

/** Makes the calls that a consultation or a review lacks. A complete one is returned as it is. */
export function resume(id: string, options: ResumeOptions = {}): Running<JournalEntry, Audit> {
  return startRunning(async (emit) => (await import("./library/runs.js")).resumeRun(id, options, emit));
}

/** Lists and searches the stored runs, the newest first. */
export async function listRuns({ cwd, env, ...query }: RunQuery & Surroundings = {}): Promise<RunList> {
  return (await import("./history/list-runs.js")).listRuns(query, checkOptions({ cwd, env }));
}

/** Await a stored run's record, or iterate over its journal. With `follow`, both go on to the run's end. */
export function readRun(id: string, options: ReadRunOptions = {}): Running<JournalEntry, Audit> {
  return startRunning(async (emit) => (await import("./library/runs.js")).readStoredRun(id, options, emit));
}

/** An agent on Claude Code, on Codex or, for an API seat, on the in-process loop. It starts nothing until `run`. */
export function createAgent(options: AgentOptions): Agent {
  return buildAgent(options, resolveHost(options));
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
export function defineTool<Input extends z.ZodObject>(definition: ToolDefinition<Input>): ToolDefinition<Input>;
export function defineTool(definition: JsonToolDefinition): JsonToolDefinition;
export function defineTool(definition: ToolDefinition | JsonToolDefinition): ToolDefinition | JsonToolDefinition {
  customTool(definition);
  return definition;
}

/** The agents' conversations that can be resumed or forked, the most recently used first. */
export async function listConversations(options?: Surroundings): Promise<ConversationSummary[]> {
  return summariseConversations(resolveHost(options));
}

/** A conversation's messages. `id` is as for an agent's `resume`. */
export async function readConversation(id: string, options: Surroundings = {}): Promise<StoredConversation> {
  const { readStoredConversation } = await import("./agent/messages.js");
  return readStoredConversation(checkText(id, "The conversation's id"), checkOptions(options));
}
