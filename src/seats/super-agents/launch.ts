import { findProgram } from "../../process/executable.js";
import type { Launch } from "../../process/launch.js";
import type { BackendOptions } from "../backend.js";
import type { SeatError } from "../events.js";
import { buildSeatEnvironment } from "../launch/template.js";
import { readPreset } from "../presets.js";
import { cliSeatSchema } from "../schemas/cli.js";
import type { SuperAgentsSeat } from "../schemas/thread.js";
import { seatError } from "../seat-error.js";
import { buildSuperAgentsVariables } from "../vendors/claude/vendor.js";
import { findModel } from "../vendors/models.js";

export type ServerCommand = Omit<Launch, "cwd">;

/** Undefined where the server's own settings decide. */
export function chooseServerBackend({ backend, model = "" }: SuperAgentsSeat): SuperAgentsSeat["backend"] {
  const owner = findModel(model, {})?.backend;
  return backend ?? (owner === "claude" ? "claude_code" : owner === "codex" ? "codex" : undefined);
}

/** How to start the seat's server, or why it cannot be started. */
export function buildServerCommand(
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
    ...buildSeatEnvironment(host.env, cliSeatSchema.parse(readPreset("claude")).env, {}),
    ...buildSuperAgentsVariables(workspace),
    SUPER_AGENTS_DEFAULT_BACKEND: chooseServerBackend(seat) ?? host.env.SUPER_AGENTS_DEFAULT_BACKEND,
    // A seat's model is the table's business, and never the caller's own.
    SUPER_AGENTS_CALLER_MODEL: undefined,
    AGENT_MODEL: undefined,
  };
  return { command: program.command, args: [...program.leadingArgs, ...args], env };
}
