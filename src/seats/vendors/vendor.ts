import type { Environment, Host } from "../../base/host.js";
import type { Program } from "../../process/executable.js";
import type { ProgressEvent, TerminalEvent, TurnFacts } from "../events.js";
import type { AgentSetup, LaunchOptions, SeatLaunch } from "../launch/options.js";
import type { Parser } from "../parsing/parser.js";
import type { CliSeat } from "../schemas/cli.js";
import type { SessionDriver } from "../session/driver.js";
import type { ProcessLink } from "../session/process-link.js";
import type { Capabilities, Sandbox } from "../session/thread.js";

/** What code must know about one vendor's CLI. As a one-shot seat, a CLI needs only its preset. */
export interface Vendor {
  /**
   * The arguments for a session or an agent, and what it adds to the preset's variables and files. `preset` holds
   * arguments and files only when the launch is isolated. The model's arguments go at `{options}`, or else at the end.
   */
  buildLaunch(options: LaunchOptions, preset: SeatLaunch): Pick<SeatLaunch, "args"> & Partial<SeatLaunch>;
  /** Patterns of its models' names. */
  models?: string[];
  /** A model's name must reach it as the user wrote it. */
  exactModelNames?: boolean;
  session: SessionTraits;
  /** Present if it can run as an agent. */
  agent?: AgentTraits;
}

export interface AgentTraits {
  load(): Promise<AgentReader>;
  /** Tried first. If the CLI's server cannot take the task, it calls no model and resolves with nothing. */
  runOnServer?(task: ServerTask): Promise<TerminalEvent | undefined>;
  /** The output of the commands that were running when a run outside the server was stopped, where the CLI keeps it. */
  readStoppedCommands?(run: StoppedRun): Promise<ProgressEvent[]>;
  boundToFolder?: boolean;
  sandboxesCommands?: boolean;
}

export interface ServerTask
  extends Pick<LaunchOptions, "access" | "resume" | "fork">,
    Pick<AgentSetup, "outputSchema"> {
  seat: CliSeat;
  program: Program;
  /** The variables that the program will get. */
  env: Environment;
  workspace: string;
  maxOutputBytes: number;
  signal: AbortSignal;
  emit(event: ProgressEvent): void;
  /** What the program prints for --version. */
  readVersion(): Promise<string>;
  /** Starts the server with no model chosen, and returns it with the message to send. */
  startServer(): { link: ProcessLink; prompt: string };
}

export interface StoppedRun {
  /** With the program's environment. */
  host: Host;
  sessionId: string;
  /** In milliseconds since 1970. */
  stoppedAt: number;
  openCalls: Extract<ProgressEvent, { type: "tool_call" }>[];
}

/** How a program holds a conversation. */
export interface SessionTraits {
  protocol: string;
  /** By default, the plain ACP driver. */
  loadDriver?(): Promise<SessionDriver>;
  /** Where it differs from a plain ACP agent. */
  can?: Partial<Capabilities>;
  /** The protocol chooses the model, in place of the preset's `model_args`. */
  selectsModel?: boolean;
  /** Its users name their models themselves, so only the program can tell whether it has one. */
  ownModelNames?: boolean;
  /** Images can go with a message. */
  takesImages?: boolean;
  /** Nothing is known to isolate it as a seat. */
  keepsTools?: boolean;
  /** The preset's way of reading a workspace is not safe in a thread, so its seat gets no tools. */
  noWorkspace?: boolean;
  /** It drops an interrupted message from the conversation, so a correction must repeat that message. */
  forgetsInterrupted?: boolean;
  /** What it says when it will not start with its permissions bypassed, as for root. */
  refusesBypass?: RegExp;
  /** Of the settings file that a thread can be given. */
  settingsFormat?: "json" | "toml";
  /** Options that would undo the thread's protocol, policy or conversation, and so cannot be added to its launch. */
  reservedOptions?: string[];
  /** The ACP mode for each way of working. */
  modes?: Record<Sandbox | "plan" | "seat", string>;
}

export type Spending = Pick<TurnFacts, "usage" | "cost_usd">;

export interface AgentReader {
  /** The format's parser, with the events that only an agent has. The tool server reports its own calls. */
  createAgentParser(workspace: string): Parser;
  /** An output schema in the form that the CLI's own structured output takes, if there is one. */
  adaptSchema(schema: Record<string, unknown>): Record<string, unknown> | undefined;
  /** What this run spent, although the CLI reports a figure for the whole session. */
  subtractSpending(reported: Spending, earlier: Spending): Spending;
}

export const TOOL_TIMEOUT_S = 3600;

/** A CLI keeps a session's first system prompt, so later instructions can only go with the task. */
export function prependInstructions(prompt: string, instructions: string, { resume, agent }: LaunchOptions): string {
  const briefing = [agent?.systemPrompt, instructions].filter(Boolean).join("\n\n");
  return resume && agent?.instructionsChanged && briefing
    ? `Your instructions from now on:\n\n${briefing}\n\nThe task:\n\n${prompt}`
    : prompt;
}

/** A total that has shrunk was not carried over, and so is all this run's. */
export function subtractTotal(total: number | undefined, before = 0): number | undefined {
  return total === undefined || total < before ? total : Number((total - before).toFixed(8));
}

/** The names that most ACP agents give their modes. */
export const ACP_MODES = { "read-only": "default", "danger-full-access": "yolo", plan: "plan", seat: "default" };
