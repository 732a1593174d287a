import { join } from "node:path";
import type { Environment } from "../../../base/host.js";
import type { AgentSetup, LaunchOptions } from "../../launch/options.js";
import { TOOL_SERVER } from "../../tool-server-name.js";
import { prependInstructions, TOOL_TIMEOUT_S, type Vendor } from "../vendor.js";
import { buildEffortSettings } from "./effort.js";
import { buildThreadPolicy, RESERVED_OPTIONS } from "./session-policy.js";

const OUTPUT = ["-p", "--output-format", "stream-json", "--verbose"];
const SESSION = ["--input-format", "stream-json", "--replay-user-messages", "--permission-prompt-tool", "stdio"];

const READ_TOOLS = ["Read", "Glob", "Grep"];
const WRITE_TOOLS = ["Write", "Edit", "NotebookEdit"];

/** Nobody can answer an agent's request, so whatever its mode does not allow by itself is refused. */
const ACCESS = {
  none: { agentMode: "dontAsk", tools: [] },
  read: { agentMode: "dontAsk", tools: READ_TOOLS },
  write: { agentMode: "acceptEdits", tools: [...READ_TOOLS, ...WRITE_TOOLS] },
  // bypassPermissions is refused for root, so an agent's tools are allowed by name.
  full: { agentMode: "dontAsk", tools: [...READ_TOOLS, ...WRITE_TOOLS, "Bash"] },
};

function buildSessionArgs({ resume, fork, newId }: LaunchOptions): string[] {
  const naming = newId ? ["--session-id", newId] : [];
  if (!resume) return naming;
  return ["--resume", resume, ...(fork ? ["--fork-session", ...naming] : [])];
}

function buildAgentLaunch(
  options: LaunchOptions,
  { systemPrompt, instructions, server, outputSchema, webSearch }: AgentSetup,
): ReturnType<Vendor["buildLaunch"]> {
  const { access, dir = "", prompt = "" } = options;
  const { agentMode, tools } = ACCESS[access];
  const confined = access !== "full";
  const search = webSearch ? ["WebSearch"] : [];
  const allow = [`mcp__${TOOL_SERVER}`, ...(confined ? [] : tools), ...search];
  const permissions = { allow, blockReadsOutsideWorkingDirectories: confined };
  const settings = { disableAllHooks: true, permissions, ...buildEffortSettings(options) };
  const served = server && { type: "http", url: server.url, headers: { Authorization: `Bearer ${server.token}` } };
  const args = [
    OUTPUT,
    ["--permission-mode", agentMode, "--tools", [...tools, ...search].join(",")],
    // A repository's own settings can name programs to run, and -p would take them on trust.
    ["--setting-sources", "user", "--settings", JSON.stringify(settings), "--disable-slash-commands"],
    ["--mcp-config", join(dir, "mcp.json"), "--strict-mcp-config"],
    outputSchema ? ["--json-schema", JSON.stringify(outputSchema)] : [],
    systemPrompt ? ["--system-prompt-file", join(dir, "system.md")] : [],
    instructions ? ["--append-system-prompt-file", join(dir, "instructions.md")] : [],
    buildSessionArgs(options),
  ];
  return {
    args: args.flat(),
    // Safe mode would switch our tool server off with the user's.
    env: { CLAUDE_CODE_SAFE_MODE: undefined, MCP_TOOL_TIMEOUT: String(TOOL_TIMEOUT_S * 1000) },
    files: {
      "mcp.json": JSON.stringify({ mcpServers: { [TOOL_SERVER]: served } }),
      ...(systemPrompt && { "system.md": systemPrompt }),
      ...(instructions && { "instructions.md": instructions }),
    },
    // A prompt that starts with a slash is taken for a command.
    input: prependInstructions(prompt.trimStart().startsWith("/") ? `Task: ${prompt}` : prompt, instructions, options),
  };
}

/**
 * A Super Agents server starts Claude Code itself, and bypasses permissions unless its environment says otherwise.
 * A permission mode would leave the user's allow rules in force, so the tools themselves are taken away.
 */
export function buildSuperAgentsVariables(workspace: string | undefined): Environment {
  const options = {
    tools: ACCESS[workspace === undefined ? "none" : "read"].tools.join(","),
    "add-dir": workspace,
    disallowedTools: "mcp__*",
    "strict-mcp-config": null,
    "disable-slash-commands": null,
    settings: JSON.stringify({ disableAllHooks: true, permissions: { blockReadsOutsideWorkingDirectories: true } }),
  };
  return { SUPER_AGENTS_CLAUDE_PERMISSION_MODE: "dontAsk", SUPER_AGENTS_CLAUDE_EXTRA_ARGS: JSON.stringify(options) };
}

export const claude: Vendor = {
  buildLaunch(options, preset) {
    const { agent, isolated } = options;
    if (agent) return buildAgentLaunch(options, agent);
    const last = [...(preset.args.includes("{options}") ? [] : ["{options}"]), ...buildSessionArgs(options)];
    if (isolated) return { args: [...preset.args, ...SESSION, ...last] };
    const policy = buildThreadPolicy(options);
    return { ...policy, args: [...OUTPUT, ...SESSION, ...policy.args, ...last] };
  },
  models: ["opus", "sonnet", "haiku", "fable", "opusplan", "opus[1m]", "sonnet[1m]", "claude-*"],
  session: {
    protocol: "claude",
    takesImages: true,
    loadDriver: async () => (await import("./session.js")).openClaude,
    can: { steer: true, effort: true },
    settingsFormat: "json",
    reservedOptions: RESERVED_OPTIONS,
    refusesBypass: /cannot be used with root/,
  },
  agent: { load: () => import("./agent.js"), boundToFolder: true },
};
