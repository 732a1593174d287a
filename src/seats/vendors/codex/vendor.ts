import { join } from "node:path";
import type { AgentSetup, LaunchOptions } from "../../launch/options.js";
import { SERVED_PREFIX, TOOL_SERVER } from "../../tool-server-name.js";
import { prependInstructions, TOOL_TIMEOUT_S, type Vendor } from "../vendor.js";
import { SANDBOXES } from "./sandboxes.js";

/** Holds the tool server's token, which an argument would show to every user of the machine. */
const TOKEN_VARIABLE = "SUPERBRAIN_TOOLS_TOKEN";

/** Whatever could act outside the sandbox, and whatever other agents would not know. */
const SWITCHED_OFF = {
  approval_policy: "never",
  web_search: "disabled",
  notify: [],
  project_doc_max_bytes: 0,
  "skills.include_instructions": false,
  "features.hooks": false,
  "features.plugins": false,
  "features.apps": false,
  "features.unbounded_connection_retries": false,
  "sandbox_workspace_write.network_access": false,
  "sandbox_workspace_write.writable_roots": [],
  "sandbox_workspace_write.exclude_slash_tmp": true,
  "sandbox_workspace_write.exclude_tmpdir_env_var": true,
};

/** JSON's strings, numbers and lists are TOML too, but for a lone surrogate and a bare DEL. */
function buildOverrides(settings: Record<string, unknown>, prefix = ""): string[] {
  const toml = (value: unknown): string =>
    JSON.stringify(typeof value === "string" ? value.replace(/[\p{Cs}\x7f]/gu, "\ufffd") : value);
  return Object.entries(settings).flatMap(([key, value]) => ["-c", `${prefix}${key}=${toml(value)}`]);
}

/** Codex hides MCP tools until the model searches for them, so it would never learn of a tool or a skill. */
function buildInstructions({ instructions, tools }: AgentSetup): string {
  const catalogue = tools.map(
    ({ name, description, inputSchema }) =>
      `## ${SERVED_PREFIX}${name}\n${description}\nInput: ${JSON.stringify(inputSchema)}`,
  );
  const heading = tools.length > 0 && "# More tools that you have\nIf one is not in your list, search for it by name.";
  return [instructions, heading, ...catalogue].filter(Boolean).join("\n\n");
}

function buildAgentLaunch(options: LaunchOptions, agent: AgentSetup): ReturnType<Vendor["buildLaunch"]> {
  const { access, resume, fork, dir = "", prompt = "" } = options;
  const { server, systemPrompt, outputSchema, webSearch } = agent;
  const instructions = buildInstructions(agent);
  const served = server && {
    url: server.url,
    bearer_token_env_var: TOKEN_VARIABLE,
    required: true,
    default_tools_approval_mode: "approve",
    tool_timeout_sec: TOOL_TIMEOUT_S,
  };
  const settings = [
    buildOverrides({
      ...SWITCHED_OFF,
      ...(webSearch && { web_search: "live" }),
      ...(systemPrompt && { model_instructions_file: join(dir, "system.md") }),
      sandbox_mode: SANDBOXES[access],
      developer_instructions: instructions,
    }),
    buildOverrides(served ?? {}, `mcp_servers.${TOOL_SERVER}.`),
  ].flat();
  const execArgs = [
    ["exec", ...(resume ? [fork ? "fork" : "resume", resume] : [])],
    // A rule of the user's can let a command out of the sandbox.
    ["--json", "--skip-git-repo-check", "--ignore-rules", "{options}"],
    outputSchema ? ["--output-schema", join(dir, "schema.json")] : [],
  ].flat();
  const args = agent.onServer ? ["app-server", "{options}", ...settings] : [...execArgs, ...settings, "-"];
  const input = prependInstructions(prompt, instructions, options);
  const files = {
    ...(outputSchema && { "schema.json": JSON.stringify(outputSchema) }),
    ...(systemPrompt && { "system.md": systemPrompt }),
  };
  return { args, env: { [TOKEN_VARIABLE]: server?.token }, files, input };
}

export const codex: Vendor = {
  buildLaunch: (options, preset) =>
    options.agent ? buildAgentLaunch(options, options.agent) : { args: ["app-server", ...preset.args] },
  models: ["gpt-5.5", "gpt-5", "sol", "astra", "gpt-*", "o1", "o3", "o1-*", "o3-*", "o4-*", "codex-*"],
  session: {
    protocol: "codex",
    takesImages: true,
    loadDriver: async () => (await import("./session.js")).openCodex,
    can: { steer: true, effort: true, service_tier: true, endpoint: true },
    selectsModel: true,
    settingsFormat: "toml",
    reservedOptions: ["--listen"],
    // app-server has no --ignore-rules, and a command that the user's rules allow runs outside the sandbox.
    noWorkspace: true,
  },
  agent: {
    load: () => import("./agent.js"),
    runOnServer: async (task) => (await import("./agent-server.js")).runOnServer(task),
    readStoppedCommands: async (run) => (await import("./agent-stopped.js")).readStoppedCommands(run),
    sandboxesCommands: true,
  },
};
