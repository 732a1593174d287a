import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import * as z from "zod";
import { readErrorMessage, UsageError } from "../base/errors.js";
import type { Host } from "../base/host.js";
import { findProgram } from "../process/executable.js";
import { DEFAULT_SEATS, listPresetNames, readPreset } from "../seats/presets.js";
import { userConfigPath } from "./paths.js";
import { DEFAULT_QUORUM, MAX_SEATS, MIN_SEATS, type tableSchema } from "./schema.js";

export interface PresetStatus {
  id: string;
  label: string;
  kind: string;
  /** In the built-in table. */
  default: boolean;
  /** Its program is on PATH, or its key is set. Null when only a call could tell. */
  installed: boolean | null;
  path?: string | undefined;
  hint?: string | undefined;
}

const words = z.string().optional();
const presetSchema = z.object({
  label: z.string(),
  kind: z.string().default("cli"),
  executable: words,
  api_key_env: words,
  install_hint: words,
});

export function listPresets(host: Host): PresetStatus[] {
  const presets = listPresetNames().map((id): PresetStatus => {
    const { label, kind, executable, api_key_env: key, install_hint } = presetSchema.parse(readPreset(id));
    const common = { id, label, kind, default: DEFAULT_SEATS.includes(id) };
    if (executable === undefined)
      return {
        ...common,
        installed: key ? Boolean(host.env[key]) : null,
        hint: key && !host.env[key] ? `set ${key}` : undefined,
      };
    const path = findProgram(executable, host)?.path;
    return { ...common, installed: path !== undefined, path, hint: path ? undefined : install_hint };
  });
  return presets.sort((a, b) => Number(b.kind === "cli") - Number(a.kind === "cli"));
}

function seatsFrom(found: string[]): string[] {
  if (found.length >= MIN_SEATS) return found.slice(0, MAX_SEATS);
  if (found[0] === "claude") return ["claude:opus", "claude:sonnet"];
  const otherWay = found[0]
    ? `Or seat two of its models in each command: --seat ${found[0]}:MODEL --seat ${found[0]}:OTHER`
    : "To see a consultation with no account: superbrain demo";
  throw new UsageError(
    "not_found",
    `A table needs ${MIN_SEATS} seats, and ${found[0] ? `only ${found[0]} is` : "no AI CLI is"} installed.`,
    `To see what can be installed, and how: superbrain seats\n${otherWay}`,
  );
}

/** Names that a CLI itself keeps pointing at its current small and large model. The others get only an effort. */
const MODEL_ALIASES: Record<string, { quick: string; deep: string }> = {
  claude: { quick: "haiku", deep: "opus" },
  gemini: { quick: "flash", deep: "pro" },
};

type StarterTables = Record<"quick" | "deep", z.infer<typeof tableSchema> & { seats: string[] }>;

function buildTables(found: string[]): StarterTables {
  const listSeats = (size: "quick" | "deep"): string[] => {
    const seats = found.map((id) => (MODEL_ALIASES[id] ? `${id}:${MODEL_ALIASES[id][size]}` : id));
    return seats.length < MIN_SEATS ? [...seats, "claude:sonnet"] : seats;
  };
  return {
    quick: { seats: listSeats("quick").slice(0, MIN_SEATS), effort: "low", rounds: "auto" },
    deep: { seats: listSeats("deep").slice(0, MAX_SEATS), effort: "high" },
  };
}

/** Writes the user's config from the CLIs that are installed. */
export function initConfig(force: boolean, host: Host): { path: string; seats: string[]; tables: StarterTables } {
  const path = userConfigPath(host);
  if (!force && existsSync(path))
    throw new UsageError("refused", `${path} exists already.`, "Edit it, or replace it with: superbrain init --force");
  const found = listPresets(host).flatMap(({ id, kind, installed }) => (kind === "cli" && installed ? [id] : []));
  const seats = seatsFrom(found);
  const tables = buildTables(found);
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    writeFileSync(path, `${JSON.stringify({ schema_version: 1, seats, quorum: DEFAULT_QUORUM, tables }, null, 2)}\n`, {
      mode: 0o600,
    });
  } catch (error) {
    throw new UsageError(
      "storage",
      `Cannot write ${path}: ${readErrorMessage(error)}`,
      "Make its folder writable, or set XDG_CONFIG_HOME to one that is.",
    );
  }
  return { path, seats, tables };
}
