import { currentHost } from "../../base/host.js";
import { listed, printable } from "../../base/text.js";
import { initConfig, listPresets, type PresetStatus } from "../../config/starter.js";
import { print, printJson } from "../print.js";

export interface InitFlags {
  force?: boolean;
  json?: boolean;
}

function describePreset({ kind, installed, path, hint }: PresetStatus): string {
  if (installed === null) return "API        needs its server running";
  if (kind === "cli") return installed ? `installed  ${path}` : `missing    ${hint ?? ""}`;
  return `API        ${installed ? "its key is set" : hint}`;
}

export function seats({ json }: { json?: boolean }): void {
  const presets = listPresets(currentHost());
  const rows = presets.map(
    (preset) => `${preset.default ? "*" : " "} ${preset.id.padEnd(11)} ${describePreset(preset)}`,
  );
  if (json) printJson({ seats: presets });
  else print(printable(`${rows.join("\n")}\n\n* is in the built-in table. Choose others with --seat NAME[:MODEL].\n`));
}

export function init({ force = false, json }: InitFlags): void {
  const written = initConfig(force, currentHost());
  if (json) printJson(written);
  else print(printable(`Wrote ${written.path}\nSeats: ${listed(written.seats)}. Check them with: superbrain doctor\n`));
}
