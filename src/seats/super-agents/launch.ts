import type { Environment } from "../../base/host.js";
import { seatEnvironment } from "../../process/environment.js";
import { findProgram } from "../../process/executable.js";
import type { Launch } from "../../process/supervise.js";
import { backendNamed } from "../../threads/choice.js";
import type { BackendOptions } from "../backend.js";
import type { SeatError } from "../events.js";
import type { SuperAgentsSeat } from "../schemas/thread.js";
import { seatError } from "../seat-error.js";
import { findModel } from "../vendors/models.js";

export type ServerCommand = Omit<Launch, "cwd">;

/** Undefined where the server's own settings decide. */
export function backendOf({ backend, model = "" }: SuperAgentsSeat): SuperAgentsSeat["backend"] {
  const owner = findModel(model, {})?.backend;
  return backend ?? (owner === "claude" ? "claude_code" : owner === "codex" ? "codex" : undefined);
}

/**
 * The server's Claude backend takes no sandbox argument, and bypasses permissions unless its environment says otherwise.
 * A permission mode would leave the user's allow rules in force, so the tools themselves are taken away.
 */
function claudeIsolation(workspace: string | undefined): Environment {
  const options = {
    tools: workspace === undefined ? "" : "Read,Glob,Grep",
    "add-dir": workspace,
    disallowedTools: "mcp__*",
    "strict-mcp-config": null,
    "disable-slash-commands": null,
    settings: JSON.stringify({ disableAllHooks: true, permissions: { blockReadsOutsideWorkingDirectories: true } }),
  };
  const preset = Object.entries(backendNamed("claude", { seats: [] }).definition.env ?? {});
  return {
    ...Object.fromEntries(preset.filter(([, value]) => value !== "{effort}")),
    SUPER_AGENTS_CLAUDE_PERMISSION_MODE: "dontAsk",
    SUPER_AGENTS_CLAUDE_EXTRA_ARGS: JSON.stringify(options),
  };
}

/** How to start the seat's server, or why it cannot be started. */
export function serverCommand(
  seat: SuperAgentsSeat,
  { host, workspace }: Pick<BackendOptions, "host" | "workspace">,
): ServerCommand | SeatError {
  const [name = "super-agents-mcp", ...args] = seat.command ?? [];
  const program = findProgram(name, host);
  if (!program) {
    const hint = 'Install it with "pipx install super-agents", or correct the seat\'s command.';
    return seatError("not_installed", `${name} was not found.`, hint);
  }
  const env = {
    ...seatEnvironment(host.env),
    ...claudeIsolation(workspace),
    SUPER_AGENTS_DEFAULT_BACKEND: backendOf(seat) ?? host.env.SUPER_AGENTS_DEFAULT_BACKEND,
    // A seat's model is the table's business, and never the caller's own.
    SUPER_AGENTS_CALLER_MODEL: undefined,
    AGENT_MODEL: undefined,
  };
  return { command: program.command, args: [...program.leadingArgs, ...args], env };
}
