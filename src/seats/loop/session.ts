import type { MaskOptions } from "../../privacy/secrets.js";
import type { LoopOptions } from "../agent.js";
import type { RetryPolicy } from "../retries.js";
import type { Fire } from "./hooks.js";
import type { Meter } from "./meter.js";
import type { Emit, Model } from "./model.js";
import type { Tool } from "./tool.js";

/** All that one run of the loop works with. A sub-agent gets a copy with other instructions and tools. */
export interface LoopSession {
  model: Model;
  system: string;
  tools: readonly Tool[];
  meter: Meter;
  fire: Fire;
  emit: Emit;
  mask(text: string, options?: MaskOptions): string;
  signal: AbortSignal;
  canUseTool?: LoopOptions["canUseTool"];
  retryPolicy: RetryPolicy;
  /** How often a reply that the token limit cut is asked to go on. */
  maxContinuations: number;
  maxToolOutputChars: number;
  /** Sent before the last model call that the turn limit allows. */
  lastCall?: string;
  subagent?: string;
}

export const DEFAULT_TOOL_OUTPUT_CHARS = 50_000;
