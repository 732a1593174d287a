import type { Environment } from "../base/host.js";
import { seatEnvironment } from "../process/environment.js";
import { findKeyVariable } from "../seats/api/endpoint.js";
import type { Tool } from "../seats/loop/tool.js";
import type { Profile } from "./profile.js";

/** The model's commands have no use for the key that pays for it. */
export function buildCommandEnvironment({ host, runtime: { seat } }: Profile): Environment {
  const keys = seat.kind === "api" ? [findKeyVariable(seat) ?? ""] : (seat.key_env ?? []);
  return { ...seatEnvironment(host.env), ...Object.fromEntries(keys.map((name) => [name, undefined])) };
}

/** None for a runtime that runs commands in a sandbox of its own, which ours would let it out of. */
export async function listCommandTools(
  profile: Profile,
  workspace: string,
  mask: (text: string) => string,
): Promise<Tool[]> {
  const { allowCommands = [] } = profile.options;
  if (allowCommands.length === 0 || profile.runtime.agent?.sandboxesCommands) return [];
  const { runCommandTool } = await import("./tools/run-command.js");
  const host = { ...profile.host, cwd: workspace, env: buildCommandEnvironment(profile) };
  return [runCommandTool(allowCommands, host, mask)];
}
