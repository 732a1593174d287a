/** The MCP server through which Claude Code and Codex reach the caller's tools. */
export const TOOL_SERVER = "sb_tools";
export const SERVED_PREFIX = `mcp__${TOOL_SERVER}__`;
