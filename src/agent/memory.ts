import { UsageError } from "../base/errors.js";
import type { AgentResult, RunOptions } from "../seats/agent.js";

/** The conversation of an agent with `remember`. */
export class Memory {
  private conversation: string | undefined;
  private isRunning = false;

  /** Call `end` after it, however the run goes. A run that names a conversation moves the agent to that one. */
  begin(options: RunOptions): RunOptions {
    if (this.isRunning) {
      const hint = "Await its last run first, or make another agent.";
      throw new UsageError("busy", "An agent that remembers runs one task at a time.", hint);
    }
    this.isRunning = true;
    return (options.resume ?? options.fork) === undefined ? { ...options, resume: this.conversation } : options;
  }

  end(result: AgentResult | undefined): void {
    this.conversation = result?.conversation_id ?? this.conversation;
    this.isRunning = false;
  }
}
