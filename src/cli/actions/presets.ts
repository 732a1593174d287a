import { UsageError } from "../../base/errors.js";
import { currentHost, type Host } from "../../base/host.js";
import { listed, printable } from "../../base/text.js";
import { type Config, loadConfig } from "../../config/config.js";
import { initConfig, listPresets, type PresetStatus } from "../../config/starter.js";
import { describeTable, summarizeTables } from "../../config/table-summary.js";
import { print, printJson, tell } from "../print.js";
import { printProse } from "../prose.js";

export interface InitFlags {
  force?: boolean;
  json?: boolean;
}

function describePreset({ kind, installed, path, hint }: PresetStatus): string {
  if (installed === null) return "API        needs its server running";
  if (kind === "cli") return installed ? `installed  ${path}` : `missing    ${hint ?? ""}`;
  return `API        ${installed ? "its key is set" : hint}`;
}

/** The presets are worth listing even when the config is broken, since they may be the way to fix it. */
function loadIfValid(given: string | undefined, host: Host): Config | undefined {
  try {
    return loadConfig(given, host);
  } catch (error) {
    if (!(error instanceof UsageError) || given !== undefined) throw error;
    tell(`warning: ${error.message} ${error.hint}`);
    return undefined;
  }
}

export function seats(flags: { config?: string; json?: boolean }): void {
  const host = currentHost();
  const presets = listPresets(host);
  const config = loadIfValid(flags.config, host);
  if (config?.ignored) tell(config.ignored);
  const tables = config ? summarizeTables(config) : [];
  if (flags.json) {
    const named = tables.filter(({ name }) => name !== null);
    printJson({ seats: presets, config_path: config?.path ?? null, default_table: tables[0], tables: named });
    return;
  }
  const width = Math.max(11, ...tables.map(({ name }) => name?.length ?? 0));
  const tableRows = tables.map((table) => `  ${(table.name ?? "(default)").padEnd(width)} ${describeTable(table)}`);
  const lines = [
    ...presets.map((preset) => `${preset.default ? "*" : " "} ${preset.id.padEnd(11)} ${describePreset(preset)}`),
    "",
    "* is in the built-in table. Choose others with --seat NAME[:MODEL][:EFFORT].",
    ...(config?.path ? ["", `Tables in ${config.path}, for --table NAME:`, ...tableRows] : []),
    ...(config && !config.path
      ? ["To seat what is installed, with a quick table and a deep one: superbrain init"]
      : []),
  ];
  print(printable(`${lines.join("\n")}\n`));
}

export async function init({ force = false, json }: InitFlags): Promise<void> {
  const written = initConfig(force, currentHost());
  const lines = [
    `Wrote ${written.path}`,
    `Seats: ${listed(written.seats)}`,
    ...Object.entries(written.tables).map(
      ([name, table]) => `--table ${name}: ${listed(table.seats)}, at ${table.effort} effort`,
    ),
    "",
    "Check the seats, which spends nothing: superbrain doctor",
    "Then, in a repository: superbrain review",
  ];
  if (json) printJson(written);
  else await printProse(`${lines.join("\n")}\n`);
}
