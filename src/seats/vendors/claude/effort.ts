import type { LaunchOptions } from "../../launch/options.js";

/** For --settings. The `env` in the user's settings outranks our environment and --effort, but not this. */
export function buildEffortSettings({ effort }: LaunchOptions): { env?: Record<string, string> } {
  return effort ? { env: { CLAUDE_CODE_EFFORT_LEVEL: effort } } : {};
}
