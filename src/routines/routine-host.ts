import { resolve } from "node:path";
import { expandHome } from "../base/home.js";
import type { Host } from "../base/host.js";
import { stateFolder } from "../base/state-folder.js";
import type { Routine } from "./schema.js";

/** The absolute path of the config that SUPERBRAIN_CONFIG names. */
export function findNamedConfig(host: Host): string | undefined {
  const named = host.env.SUPERBRAIN_CONFIG;
  return named ? resolve(host.cwd, expandHome(named, host)) : undefined;
}

/** The caller's surroundings, moved to the routine's folder. No seat inherits a webhook's secret. */
export function enterRoutine({ cwd, trigger }: Pick<Routine, "cwd" | "trigger">, caller: Host): Host {
  const secret = trigger.type === "webhook" ? trigger.secret_env : undefined;
  const env = Object.fromEntries(Object.entries(caller.env).filter(([name]) => name !== secret));
  // Relative paths must go on meaning what they meant to the caller.
  if (env.SUPERBRAIN_HOME) env.SUPERBRAIN_HOME = stateFolder(caller);
  if (env.SUPERBRAIN_CONFIG) env.SUPERBRAIN_CONFIG = findNamedConfig(caller);
  return { ...caller, cwd, env };
}
