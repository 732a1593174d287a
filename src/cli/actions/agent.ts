import { buildAgent, runTogether } from "../../agent/agent.js";
import { listSeats, readMcpConfig, readOutputSchema } from "../../agent/command-line.js";
import { summariseConversations } from "../../agent/conversations.js";
import { runsOnLoop } from "../../agent/profile.js";
import { UsageError } from "../../base/errors.js";
import { currentHost, type Host } from "../../base/host.js";
import { clip, duration, grouped, oneLine, printable } from "../../base/text.js";
import { loadConfig } from "../../config/config.js";
import { requestFromFlags } from "../../consult/request.js";
import { describeWorktree } from "../../material/worktree-report.js";
import { line } from "../../report/document.js";
import type { Agent, AgentEvent, AgentOptions, AgentResult, Policy, Task } from "../../seats/agent.js";
import { EXIT } from "../exit-codes.js";
import { print, printJson, tell } from "../print.js";
import { stopOnSignals } from "../signals.js";
import { terminalConfirmation, terminalQuestions } from "./agent-prompts.js";
import type { SeatFlags } from "./flags.js";
import { loadTerminalStyle, printDocument } from "./result.js";

export interface AgentFlags extends SeatFlags {
  model?: string;
  allowCommand?: string[];
  webSearch?: boolean;
  systemPrompt?: string;
  gitStatus?: boolean;
  bundledSkills?: boolean;
  file?: string[];
  skills?: string;
  skill?: string;
  outputSchema?: string;
  instructions?: string;
  agentsMd?: boolean;
  workspace?: string;
  worktree?: boolean;
  policy?: Policy;
  timeout?: number;
  resume?: string;
  fork?: string;
  list?: boolean;
  allowTool?: string[];
  denyTool?: string[];
  confirm?: boolean;
  mcpConfig?: string;
  maxTurns?: number;
  maxCost?: number;
  json?: boolean;
}

const PROGRESS_CHARS = 160;

function list(json: boolean | undefined, host: Host): void {
  const conversations = summariseConversations(host);
  if (json) printJson({ conversations });
  else if (conversations.length === 0)
    tell('There are no conversations. Start one with: superbrain agent "task" --seat claude');
  else print(printable(conversations.map(({ id, seat, title }) => `${id}  ${seat}  ${title}\n`).join("")));
}

async function readTask(text: string | undefined, flags: AgentFlags, host: Host): Promise<Task> {
  if (!text?.trim()) {
    throw new UsageError(
      "bad_usage",
      "There is no task.",
      'Give one in quotes: superbrain agent "Explain src/" --seat claude',
    );
  }
  if (flags.file?.includes("-")) {
    throw new UsageError(
      "bad_usage",
      "An agent's files cannot come from stdin.",
      'Name a file, or pipe in the whole task as "-".',
    );
  }
  const { request } = await requestFromFlags({ question: text }, () => process.stdin, host);
  const output_schema = flags.outputSchema === undefined ? undefined : readOutputSchema(flags.outputSchema, host);
  return { instruction: request.question, files: flags.file, skill: flags.skill, output_schema };
}

function createSeatAgent(seat: string, flags: AgentFlags, host: Host): Agent {
  const { config, workspace, policy, instructions, agentsMd, skills, timeout, maxTurns } = flags;
  const { webSearch, systemPrompt, gitStatus, bundledSkills } = flags;
  const options: AgentOptions = {
    seat,
    config,
    workspace,
    worktree: flags.worktree,
    policy,
    instructions,
    agentsMd,
    skills,
    timeout,
    maxTurns,
    webSearch,
    systemPrompt,
    gitStatus,
    bundledSkills,
    allowCommands: flags.allowCommand,
    allowTools: flags.allowTool,
    denyTools: flags.denyTool,
    maxCostUsd: flags.maxCost,
    mcpServers: flags.mcpConfig === undefined ? undefined : readMcpConfig(flags.mcpConfig, host),
    canUseTool: flags.confirm ? terminalConfirmation() : undefined,
  };
  return buildAgent({ ...options, askUser: runsOnLoop(options, host) ? terminalQuestions() : undefined }, host);
}

function describeProgress(event: AgentEvent): string | undefined {
  const brief = (text: string): string => clip(oneLine(text.slice(0, 10 * PROGRESS_CHARS)), PROGRESS_CHARS);
  switch (event.type) {
    case "tool_call":
      return brief(`${event.name} ${JSON.stringify(event.input)}`);
    case "tool_result":
      return event.is_error ? `  failed: ${brief(event.output)}` : undefined;
    case "command":
      return `$ ${brief(event.command)} (exit ${event.exit_code ?? "unknown"})`;
    case "file_change":
      return `${event.kind} ${event.path}`;
    case "notice":
      return event.message;
    default:
      return undefined;
  }
}

async function runAgents(seats: string[], task: Task, flags: AgentFlags, host: Host): Promise<AgentResult[]> {
  const agents = seats.map((seat) => createSeatAgent(seat, flags, host));
  const interruption = stopOnSignals();
  const { signal } = interruption;
  const running = runTogether(agents, task, { signal, resume: flags.resume, fork: flags.fork });
  for await (const event of running) {
    const line = describeProgress(event);
    if (line !== undefined) tell(seats.length > 1 ? `${seats[event.agent]}: ${line}` : line);
  }
  const results = await running;
  process.exitCode = interruption.exitCode() ?? (results.every(({ ok }) => ok) ? EXIT.ok : EXIT.failed);
  return results;
}

async function printAnswer({ seat, text, output }: AgentResult, withHeading: boolean): Promise<void> {
  if (withHeading) {
    await printDocument([{ type: "heading", level: 2, line: line`${seat}` }]);
    print("\n");
  }
  const style = await loadTerminalStyle();
  if (output !== undefined) printJson(output);
  else if (text) print(`${style ? style.quote(printable(text)) : printable(text)}\n`);
  if (withHeading) print("\n");
}

function tellEnding(result: AgentResult): void {
  const { seat, conversation_id, error, warnings, usage, cost_usd, cost_estimated, duration_ms } = result;
  for (const warning of warnings) tell(`warning: ${warning}`);
  if (error) tell(`${seat} failed (${error.code}): ${error.message}\n${error.hint}`);
  const tokens = usage && `${grouped(usage.input_tokens + usage.output_tokens)} tokens`;
  const facts = [
    duration(duration_ms),
    tokens,
    cost_usd && `${cost_estimated ? "~" : ""}$${cost_usd.toFixed(4)}`,
    `conversation ${conversation_id}`,
  ];
  tell(`${seat}: ${facts.filter(Boolean).join(", ")}`);
}

export async function agent(text: string | undefined, flags: AgentFlags): Promise<void> {
  const host = currentHost();
  if (flags.list && text !== undefined)
    throw new UsageError("bad_usage", "--list takes no task.", "Leave one of them out.");
  if (flags.list) return list(flags.json, host);
  const { ignored } = loadConfig(flags.config, host);
  if (ignored) tell(`warning: ${ignored}`);
  const task = await readTask(text, flags, host);
  const results = await runAgents(listSeats(flags, host), task, flags, host);
  // One seat or several, so that a script need not know which.
  if (flags.json) printJson({ ok: results.every(({ ok }) => ok), results });
  for (const result of results) {
    if (!flags.json) await printAnswer(result, results.length > 1);
    tellEnding(result);
    for (const line of result.worktree ? describeWorktree(result.worktree) : []) tell(line);
  }
}
