import type { Environment } from "../base/host.js";

export const LEAVE_SANDBOX =
  "Have Codex run superbrain outside its sandbox (approve the escalation), or register the MCP server: codex mcp add superbrain -- superbrain mcp";

/** Codex names its sandbox on macOS. Elsewhere it says only that the network is off. */
export function isInCodexSandbox(env: Environment): boolean {
  return Boolean(env.CODEX_SANDBOX) || env.CODEX_SANDBOX_NETWORK_DISABLED === "1";
}
