import type { Policy } from "../agent.js";

const READING = [
  "Read",
  "Glob",
  "Grep",
  "TodoWrite",
  "Skill",
  "Agent",
  "AskUser",
  "ListMcpResources",
  "ReadMcpResource",
];
const WRITING = [...READING, "Write", "Edit", "NotebookEdit"];

/** WebFetch is in none: it could carry what the agent has read to anyone. */
export const POLICY_TOOLS: Record<Policy, readonly string[]> = {
  "read-only": READING,
  "workspace-write": WRITING,
  "full-access": [...WRITING, "Bash"],
};

export const BUILT_IN_TOOLS = [...POLICY_TOOLS["full-access"], "WebFetch"];

/** Runs the commands that the user has named. */
export const COMMAND_TOOL = "RunCommand";

export const MAX_TOOL_NAME_BYTES = 64;
