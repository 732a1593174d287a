export interface ToolUse {
  call_id: string;
  tool: string;
  input: unknown;
  read_only: boolean;
  /** The sub-agent that made the call, if one did. */
  subagent?: string | undefined;
}

/** What each hook is told. The comments say what blocking does. */
export interface HookEvents {
  /** The run fails before any model call. */
  SessionStart: { resumed: boolean };
  /** The run fails, and the prompt is neither sent nor kept in the conversation. */
  UserPromptSubmit: { prompt: string };
  /** The tool does not run; the model is told why. */
  PreToolUse: ToolUse;
  /** Fires for a tool that can change something, and for every tool when there is a `canUseTool`. As PreToolUse. */
  PermissionRequest: ToolUse;
  /** Only reports: the call is already refused. */
  PermissionDenied: ToolUse & { reason: string };
  /** The model gets the reason in place of the output. */
  PostToolUse: ToolUse & { output: string };
  /** The model gets the reason in place of the error. */
  PostToolUseFailure: ToolUse & { error: string };
  /** The sub-agent does not start. */
  SubagentStart: { subagent: string; prompt: string };
  /** The model gets the reason in place of the sub-agent's report. */
  SubagentStop: { subagent: string; text: string };
  /** The conversation stays whole. */
  PreCompact: { tokens: number };
  /** The summary is dropped and the conversation stays whole. */
  PostCompact: { summary: string };
  /** The answer is not accepted: the model gets the reason and goes on. */
  Stop: { text: string };
  /** Only reports: the run is over. */
  SessionEnd: { ok: boolean };
}

export type HookName = keyof HookEvents;

// biome-ignore lint/suspicious/noConfusingVoidType: a hook that only watches should need no return statement
type HookVerdict = { block: string } | undefined | void;

/** A hook that throws ends the run, so that a broken guard never lets a call through. */
export type Hooks = { [Name in HookName]?: (event: HookEvents[Name]) => HookVerdict | Promise<HookVerdict> };
