import type { Host } from "../../base/host.js";
import type { Policy } from "../agent.js";
import type { LoopSession } from "./session.js";

/** One run's work, as every runtime gets it. All its text is masked. */
export interface AgentTurn extends Pick<LoopSession, "tools" | "mask" | "emit" | "signal"> {
  prompt: string;
  /** In place of the runtime's own. */
  systemPrompt?: string | undefined;
  /** For the system prompt; may be empty. */
  instructions: string;
  /** A real path. */
  workspace: string;
  policy: Policy;
  host: Host;
}
