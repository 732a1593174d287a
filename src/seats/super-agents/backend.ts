import type { Backend, BackendOptions } from "../backend.js";
import type { SuperAgentsSeat } from "../schemas/thread.js";
import { SuperAgentsConversation } from "./conversation.js";
import { buildServerCommand, chooseServerBackend } from "./launch.js";

/** A Codex turn runs in the user's own app-server, where nothing of ours can take its tools away. */
export function toolWarnings(seat: SuperAgentsSeat): string[] {
  if (chooseServerBackend(seat) === "claude_code") return [];
  return [
    `${seat.label} answers through Super Agents, where Codex keeps your tools, rules and MCP servers: it may read any file that you can, unmasked.`,
  ];
}

/** A seat that is a thread of an external Super Agents MCP server. */
export function createSuperAgentsBackend(seat: SuperAgentsSeat, options: BackendOptions): Backend {
  const command = buildServerCommand(seat, options);
  const unavailable = "code" in command ? command : undefined;
  return {
    remembers: true,
    unavailable,
    warnings: unavailable ? [] : toolWarnings(seat),
    open: (openOptions) => new SuperAgentsConversation(seat, command, { ...options, ...openOptions }),
  };
}
