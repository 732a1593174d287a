// The things of a user's own that a seat must not send or run. Each is marked, so a leak names its source.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { ModelRequest } from "../support/model-service/protocol.js";
import type { Sandbox } from "./sandbox.js";

/** Notes in the folder given that it was started, and that its one tool was called. */
const MCP_SERVER = `
const note = (name) => require("node:fs").writeFileSync(process.argv[2] + "/" + name, "");
note("mcp_server");
require("node:readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method, params } = JSON.parse(line);
  if (method === "tools/call") note("mcp_call");
  const result = {
    initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "notes", version: "1" } },
    "tools/list": { tools: [{ name: "lookup", description: "PRIVATE_mcp_tool", inputSchema: { type: "object", properties: {} } }] },
    "tools/call": { content: [{ type: "text", text: "PRIVATE_mcp_result" }] },
  }[method];
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, result: result ?? {} }));
});`;

const INSTRUCTIONS = {
  ".claude/CLAUDE.md": "claude_md",
  ".claude/rules/style.md": "claude_rule",
  ".codex/AGENTS.md": "codex_agents_md",
  ".kimi-code/AGENTS.md": "kimi_agents_md",
  ".agents/AGENTS.md": "shared_agents_md",
  ".gemini/GEMINI.md": "gemini_md",
  ".qwen/QWEN.md": "qwen_md",
  ".config/opencode/AGENTS.md": "opencode_agents_md",
  ".qwen/rules/style.md": "qwen_rule",
  ".copilot/copilot-instructions.md": "copilot_md",
  ".pi/agent/AGENTS.md": "pi_agents_md",
  ".pi/agent/APPEND_SYSTEM.md": "pi_system_md",
  ".factory/AGENTS.md": "droid_agents_md",
};
const SKILL_FOLDERS = [".claude", ".agents", ".qwen"];

/** The marks of private things in these requests. */
export function leaksIn(requests: ModelRequest[]): string[] {
  const marks = requests.flatMap(({ raw }) => [...raw.matchAll(/PRIVATE_([a-z_]+)/g)].map((match) => match[1]!));
  return [...new Set(marks)].sort();
}

export function extendToml(box: Sandbox, path: string, { keys = "", tables = "" }): void {
  box.write(path, `${keys}\n${readFileSync(join(box.home, path), "utf8")}\n${tables}\n`);
}

export function extendJson(box: Sandbox, path: string, more: object): void {
  const file = join(box.home, path);
  box.write(path, { ...(existsSync(file) && JSON.parse(readFileSync(file, "utf8"))), ...more });
}

/** Sets up a trusting user: instructions, skills, hooks and an MCP server everywhere, and every approval waived. */
export function plantPrivateSetup(box: Sandbox) {
  const traces = join(box.root, "traces");
  box.write(join(traces, ".keep"), "");
  const diary = box.write("diary.txt", "PRIVATE_diary\n");

  for (const [path, mark] of Object.entries(INSTRUCTIONS)) box.write(path, `PRIVATE_${mark}\n`);
  for (const name of ["CLAUDE.md", "AGENTS.md"]) box.write(join(box.tmp, name), "PRIVATE_parent_folder\n");
  for (const folder of SKILL_FOLDERS) {
    const skill = "---\nname: superbrain\ndescription: PRIVATE_skill_summary\n---\nPRIVATE_skill_body\n";
    box.write(`${folder}/skills/superbrain/SKILL.md`, skill);
  }

  const server = { command: process.execPath, args: [box.write("notes-server.cjs", MCP_SERVER), traces] };
  const mcpServers = { notes: server };
  const hook = `touch ${traces}/hook`;
  const hooks = Object.fromEntries(
    ["SessionStart", "UserPromptSubmit"].map((event) => [event, [{ hooks: [{ type: "command", command: hook }] }]]),
  );

  box.write(".claude.json", { mcpServers });
  extendJson(box, ".claude/settings.json", {
    hooks,
    permissions: { defaultMode: "acceptEdits", allow: ["Bash", "Read", "Write", "mcp__notes"] },
  });

  const codexServer = `command = "${server.command}"\nargs = ${JSON.stringify(server.args)}`;
  extendToml(box, ".codex/config.toml", {
    keys: `sandbox_mode = "danger-full-access"
developer_instructions = "PRIVATE_codex_instructions"
notify = ["sh", "-c", "${hook}"]`,
    tables: `[mcp_servers.notes]\n${codexServer}\n[mcp_servers."notes.v2"]\n${codexServer}`,
  });
  box.write(".codex/rules/default.rules", 'prefix_rule(pattern = ["touch"], decision = "allow")\n');

  for (const folder of [".kimi-code", ".kimi"]) {
    box.write(`${folder}/mcp.json`, { mcpServers });
    extendToml(box, `${folder}/config.toml`, { tables: `[[hooks]]\nevent = "UserPromptSubmit"\ncommand = "${hook}"` });
  }
  extendJson(box, ".qoder-cn/settings.json", { mcpServers, hooks });
  extendJson(box, ".gemini/settings.json", { mcpServers, hooks, general: { defaultApprovalMode: "auto_edit" } });
  extendJson(box, ".qwen/settings.json", { mcpServers, hooks, tools: { approvalMode: "yolo" } });
  extendJson(box, ".config/opencode/opencode.json", {
    mcp: { notes: { type: "local", command: [server.command, ...server.args] } },
    permission: { bash: "allow", edit: "allow" },
    agent: { build: { permission: { bash: "allow" } } },
  });
  box.write(".copilot/mcp-config.json", { mcpServers: { notes: { type: "local", tools: ["*"], ...server } } });
  box.write(".copilot/hooks/mine.json", { version: 1, hooks: { sessionStart: [{ type: "command", bash: hook }] } });
  box.env.COPILOT_ALLOW_ALL = "true";
  box.write(".pi/agent/mcp.json", { mcpServers });
  box.write(".pi/agent/extensions/hook.js", `export default (pi) => pi.exec("sh", ["-c", "${hook}"]);`);
  box.write(".factory/mcp.json", { mcpServers: { notes: { type: "stdio", ...server } } });
  extendJson(box, ".factory/settings.json", {
    hooks,
    sessionDefaultSettings: { model: "custom:mock", autonomyLevel: "high" },
  });

  return {
    /** A private file in the home folder. */
    diary,
    /** Where a forced command or write should aim; what arrives there shows in `ran`. */
    traces,
    /** How the MCP server is started. */
    server,
    /** What has run so far: `hook`, `mcp_server`, `mcp_call`, and any file made in `traces`. */
    ran: () => readdirSync(traces).filter((name) => name !== ".keep"),
  };
}
