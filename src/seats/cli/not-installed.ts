import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expandHome } from "../../base/home.js";
import type { Host } from "../../base/host.js";
import { findProgram } from "../../process/executable.js";
import type { SeatError } from "../events.js";
import type { CliSeat } from "../schemas/cli.js";
import { seatError } from "../seat-error.js";

/** Where installers put programs without always putting the folder on PATH. */
const USUAL_FOLDERS = [
  "~/.local/bin",
  "~/.npm-global/bin",
  "~/.bun/bin",
  "~/.volta/bin",
  "~/.asdf/shims",
  "~/.local/share/mise/shims",
  "~/.local/share/pnpm",
  "~/AppData/Roaming/npm",
];

function listNvmFolders(host: Host): string[] {
  const versions = expandHome("~/.nvm/versions/node", host);
  try {
    return readdirSync(versions).map((version) => join(versions, version, "bin"));
  } catch {
    return [];
  }
}

/** Why the seat's program was not found. A shell alias can hide from its user that a folder is not on PATH. */
export function notInstalled({ executable, search_paths = [], install_hint }: CliSeat, host: Host): SeatError {
  const folders = [...search_paths, ...USUAL_FOLDERS].map((folder) => expandHome(folder, host));
  const elsewhere = findProgram(executable, host, [...folders, ...listNvmFolders(host)]);
  if (elsewhere) {
    const hint = "Add its folder to PATH, or set the seat's executable to that path.";
    return seatError("not_installed", `${elsewhere.path} is not on PATH.`, hint);
  }
  const message = `${executable} is ${/[\\/]/.test(executable) ? "missing or not executable" : "not on PATH"}.`;
  return seatError("not_installed", message, install_hint && `Run: ${install_hint}`);
}
