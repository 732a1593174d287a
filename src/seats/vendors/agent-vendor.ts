import type { TurnFacts } from "../events.js";
import type { Assignment } from "../loop/assignment.js";
import type { Parser } from "../parsing/parser.js";

export interface ToolServer {
  url: string;
  /** Any process on this machine can connect, so every request must bear this. */
  token: string;
  close(): Promise<void>;
}

export type Spending = Pick<TurnFacts, "usage" | "cost_usd">;

/** A session of the vendor's to go on with. */
export interface Continuation {
  session_id: string;
  fork: boolean;
  /** The instructions or tools are not those of the last run. */
  rebrief: boolean;
}

export interface Start {
  assignment: Assignment;
  /** The seat's arguments for its model and effort, and those that switch off the user's own MCP servers. */
  options: string[];
  server: ToolServer | undefined;
  earlier: Continuation | undefined;
  /** Writes a private file that lasts for the run, and returns its path. */
  file(name: string, text: string): string;
}

/** How one vendor's CLI is made to act as an agent. */
export interface Vendor {
  invocation(start: Start): { args: string[]; env: Record<string, string | undefined>; input: string };
  /** The format's parser, with the events that only an agent has. The tool server reports its own calls. */
  parser(workspace: string): Parser;
  /** What this run spent, although the CLI reports a figure for the whole session. */
  ownSpending(reported: Spending, earlier: Spending): Spending;
}

/** Both CLIs keep a session's first system prompt, so later instructions can only go with the task. */
export function rebriefed(prompt: string, instructions: string, earlier: Continuation | undefined): string {
  return earlier?.rebrief && instructions
    ? `Your instructions from now on:\n\n${instructions}\n\nThe task:\n\n${prompt}`
    : prompt;
}

/** A total that has shrunk was not carried over, and so is all this run's. */
export function growth(total: number | undefined, before = 0): number | undefined {
  return total === undefined || total < before ? total : Number((total - before).toFixed(8));
}

/** Holds the tool server's token, which an argument would show to every user of the machine. */
export const TOKEN_VARIABLE = "SUPERBRAIN_TOOLS_TOKEN";
export const TOOL_TIMEOUT_S = 3600;
