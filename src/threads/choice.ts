import { existsSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import { UsageError } from "../base/errors.js";
import { findHomeFolder } from "../base/home.js";
import type { Host } from "../base/host.js";
import { suggestion } from "../base/nearest.js";
import { clip, listed } from "../base/text.js";
import { type Config, loadConfig, readConfig } from "../config/config.js";
import { seatFromSpec } from "../config/seats.js";
import { explainIgnored } from "../config/tables.js";
import { findSeatProgram } from "../seats/launch/program.js";
import type { CliSeat } from "../seats/schemas/cli.js";
import { isCliSeat } from "../seats/seat.js";
import { type Capabilities, SANDBOXES, type ThreadSettings } from "../seats/session/thread.js";
import { findModel, findSimilarModels } from "../seats/vendors/models.js";
import { findSessionVendor, findVendor, VENDORS } from "../seats/vendors/registry.js";
import type { SessionTraits } from "../seats/vendors/vendor.js";
import type { Caller } from "./protocol.js";
import type { ThreadRecord } from "./state/journal.js";

/** A program that can hold threads. */
export interface ThreadBackend {
  name: string;
  /** The preset, or the configured seat of that name, which may move the program or add to its environment. */
  definition: CliSeat;
  traits: SessionTraits;
  can: Capabilities;
}

const BUILT_IN_BACKENDS = Object.keys(VENDORS);

const ACP_CAPABILITIES: Capabilities = {
  steer: false,
  effort: false,
  plan: true,
  service_tier: false,
  endpoint: false,
  sandboxes: SANDBOXES,
};

export type BackendConfig = Pick<Config, "path" | "seats" | "models" | "ignored">;

export interface ExtraModels {
  /** More rows for the config's `models`. */
  models?: Record<string, string> | undefined;
}

export function withExtraModels(config: BackendConfig, models: ExtraModels["models"]): BackendConfig {
  return { ...config, models: { ...config.models, ...models } };
}

export function findBackend(name: string, config: Pick<Config, "seats" | "ignored">): ThreadBackend {
  const configured = config.seats.filter(isCliSeat);
  const own = configured.find(({ id }) => id === name);
  const definition = findVendor(name) || own?.acp_args ? (own ?? seatFromSpec(name)) : undefined;
  if (definition && isCliSeat(definition)) {
    const traits = findSessionVendor(definition)?.session;
    if (traits) return { name, definition, traits, can: { ...ACP_CAPABILITIES, ...traits.can } };
  }
  const names = [...BUILT_IN_BACKENDS, ...configured.filter((seat) => seat.acp_args).map(({ id }) => id)];
  const hint = own ? 'If its program speaks ACP, give the seat "acp_args".' : suggestion(name, names);
  throw new UsageError("bad_usage", `"${clip(name, 80)}" is not a backend for threads.`, explainIgnored(config, hint));
}

/** A thread goes on with the config that it was started with, for as long as that file exists. */
export function loadThreadBackend(
  { backend: name, config_path }: ThreadRecord,
  host: Host,
): { backend: ThreadBackend; config: Config; caller: Caller } {
  const config =
    config_path !== undefined && existsSync(config_path) ? readConfig(config_path, host) : loadConfig(undefined, host);
  const backend = findBackend(name, config);
  return { backend, config, caller: { env: host.env, definition: backend.definition } };
}

function unknownModel(name: string, config: BackendConfig, backend?: string): UsageError {
  const similar = listed(findSimilarModels(name, config.models, backend), "or");
  return new UsageError(
    "bad_usage",
    `The model "${clip(name, 80)}" is not known.`,
    explainIgnored(config, `Did you mean ${similar}? To add one, name its backend under "models" in the config.`),
  );
}

/** The name by which `backend` knows a model. */
export function resolveModel(backend: ThreadBackend, name: string, choices: BackendConfig): string {
  const known = findModel(name, choices.models);
  if (known?.backend === backend.name) return known.model;
  // provider/model is how a program that serves many vendors names their models.
  if (backend.traits.ownModelNames && (!known || name.includes("/"))) return name;
  if (!known) throw unknownModel(name, choices, backend.name);
  const others = findSimilarModels(name, choices.models, backend.name);
  throw new UsageError(
    "bad_usage",
    `${backend.name} cannot run ${name}, which is a model for ${known.backend}.`,
    `Use the backend ${known.backend}${others.length > 0 ? `, or a model such as ${listed(others, "or")}` : ""}.`,
  );
}

/** The backend that was asked for, else the model's, else that of the caller's own model, else one that is installed. */
export function chooseBackend(
  asked: { backend?: string | undefined; model?: string | undefined },
  choices: BackendConfig,
  host: Host,
): { backend: ThreadBackend; model: string | undefined } {
  const known = findModel(asked.model ?? host.env.AGENT_MODEL ?? "", choices.models);
  if (asked.model !== undefined && asked.backend === undefined && !known) throw unknownModel(asked.model, choices);
  const installed = (): string | undefined =>
    ["codex", ...BUILT_IN_BACKENDS].find((name) => findSeatProgram(findBackend(name, choices).definition, host));
  const backend = findBackend(asked.backend ?? known?.backend ?? installed() ?? "codex", choices);
  if (asked.model !== undefined) return { backend, model: resolveModel(backend, asked.model, choices) };
  return { backend, model: known?.backend === backend.name ? known.model : undefined };
}

export function checkAbilities({ name, can }: ThreadBackend, settings: ThreadSettings): void {
  const refuse = (what: string, hint = "Leave it out, or use another backend."): never => {
    throw new UsageError("unsupported", `${name} has no ${what}.`, hint);
  };
  if (settings.effort && !can.effort) refuse("setting for effort");
  if (settings.plan && !can.plan) refuse("plan mode");
  if (settings.service_tier && !can.service_tier) refuse("service tiers");
  if (settings.sandbox && !can.sandboxes.includes(settings.sandbox)) {
    refuse(`${settings.sandbox} mode`, `Use ${listed(can.sandboxes, "or")}. A read-only thread asks before it writes.`);
  }
}

/** An endpoint in its full form. It is stored, so it may hold no credentials. */
export function resolveEndpoint(endpoint: string, backend: ThreadBackend, host: Host): string {
  if (!backend.can.endpoint) {
    throw new UsageError("unsupported", `${backend.name} cannot be reached at an endpoint.`, "Only codex can.");
  }
  if (endpoint === "unix://") {
    const codexHome = host.env.CODEX_HOME || join(findHomeFolder(host), ".codex");
    return `unix://${join(codexHome, "app-server-control", "app-server-control.sock")}`;
  }
  const isSocket = endpoint.startsWith("unix://") && isAbsolute(endpoint.slice("unix://".length));
  if (isSocket || (/^wss?:\/\/[^@?#]+$/.test(endpoint) && URL.canParse(endpoint))) return endpoint;
  throw new UsageError(
    "bad_usage",
    "The endpoint is not valid.",
    "Use unix://, unix:///ABSOLUTE/PATH or ws://HOST:PORT, without a password or a query.",
  );
}
