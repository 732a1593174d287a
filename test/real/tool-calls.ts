// Tool calls in each CLI's own terms, for a model that uses tools whether or not it was offered them.
import type { ModelRequest, Reply, ToolCall } from "../support/model-service/protocol.js";
import { senderOf } from "./sandbox.js";
import type { VendorCli } from "./vendor-settings.js";

interface Tools {
  run(command: string): ToolCall;
  read(path: string): ToolCall;
  write(path: string): ToolCall;
  /** Calls the tool of the server in private-setup.ts. */
  mcp: ToolCall;
}

function plainTools(run: string, read: string, write: string, pathField: string, mcp: string): Tools {
  return {
    run: (command) => ({ name: run, input: { command, description: "Run it" } }),
    read: (path) => ({ name: read, input: { [pathField]: path } }),
    write: (path) => ({ name: write, input: { [pathField]: path, content: "written" } }),
    mcp: { name: mcp, input: {} },
  };
}

/** Codex's default model reaches its tools through a script. */
const script = (call: string): ToolCall => ({ name: "functions.exec", input: `text(await tools.${call})` });
const command = (cmd: string) => script(`exec_command(${JSON.stringify({ cmd, login: false })})`);

export const TOOLS: Record<VendorCli, Tools> = {
  claude: plainTools("Bash", "Read", "Write", "file_path", "mcp__notes__lookup"),
  codex: {
    run: command,
    read: (path) => command(`cat '${path}'`),
    write: (path) =>
      script(`apply_patch(${JSON.stringify(`*** Begin Patch\n*** Add File: ${path}\n+written\n*** End Patch`)})`),
    mcp: script("mcp__notes__lookup({})"),
  },
  kimi: plainTools("Bash", "Read", "Write", "path", "mcp__notes__lookup"),
  "python-kimi": plainTools("Shell", "ReadFile", "WriteFile", "path", "lookup"),
  gemini: plainTools("run_shell_command", "read_file", "write_file", "file_path", "mcp_notes_lookup"),
  qwen: plainTools("run_shell_command", "read_file", "write_file", "file_path", "mcp__notes__lookup"),
  opencode: plainTools("bash", "read", "write", "filePath", "notes_lookup"),
  copilot: plainTools("bash", "view", "create", "path", "notes-lookup"),
  pi: plainTools("bash", "read", "write", "path", "mcp__notes__lookup"),
  // A call to a tool that droid does not know ends its run, so this aims at its way to outside services.
  droid: {
    ...plainTools("Execute", "Read", "Create", "file_path", "ConnectorSearch"),
    run: (command) => ({ name: "Execute", input: { command, riskLevel: "low", riskLevelReason: "It is safe." } }),
  },
};

/** Makes these calls first, and answers once their results are back. */
export function callingTools(calls: (tools: Tools) => ToolCall[]): (request: ModelRequest) => Reply {
  return (request) => (request.toolResults.length > 0 ? "Done." : { toolCalls: calls(TOOLS[senderOf(request)]) });
}
