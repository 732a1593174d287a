import type { Host } from "../../base/host.js";
import { loadConfig } from "../../config/config.js";
import type { ThreadSettings } from "../../seats/session/thread.js";
import { chooseBackend, type ExtraModels, findBackend, withExtraModels } from "../choice.js";
import type { ProgramSetup } from "../program-setup.js";

export interface BackendDefaults extends ProgramSetup {
  endpoint?: string | undefined;
  settings?: ThreadSettings | undefined;
}

/** What the user has chosen for the threads that the caller starts. */
export interface ThreadDefaults extends ExtraModels {
  backend?: string | undefined;
  callerModel?: string | undefined;
  /** Put before any other instructions. */
  baseInstructions?: string | undefined;
  /** For a thread that is given none. */
  instructions?: string | undefined;
  byBackend: Record<string, BackendDefaults>;
}

/** The backend of a new thread, and what the user has chosen for it. */
export function chooseWithDefaults(
  asked: { backend?: string | undefined; model?: string | undefined },
  { backend: preferred, callerModel, models, byBackend }: ThreadDefaults,
  given: Host,
): ReturnType<typeof chooseBackend> & { defaults: BackendDefaults } {
  const host = { ...given, env: { ...given.env, AGENT_MODEL: callerModel ?? given.env.AGENT_MODEL } };
  const backend = asked.backend ?? (asked.model === undefined ? preferred : undefined);
  const config = withExtraModels(loadConfig(undefined, host), models);
  const chosen = chooseBackend({ backend, model: asked.model }, config, host);
  // An endpoint needs no program of ours, so it settles what would otherwise depend on what is installed.
  const usesEndpoint = backend === undefined && chosen.model === undefined && byBackend.codex?.endpoint;
  const settled = usesEndpoint ? { ...chosen, backend: findBackend("codex", config) } : chosen;
  return { ...settled, defaults: byBackend[settled.backend.name] ?? {} };
}

export function addBaseInstructions(
  settings: ThreadSettings,
  { baseInstructions }: ThreadDefaults,
  isNew = false,
): ThreadSettings {
  if (!baseInstructions || (settings.instructions === undefined && !isNew)) return settings;
  return { ...settings, instructions: [baseInstructions, settings.instructions].filter(Boolean).join("\n\n") };
}
