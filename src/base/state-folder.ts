import { isAbsolute, join, resolve } from "node:path";
import { expandHome, findHomeFolder } from "./home.js";
import type { Host } from "./host.js";

export const PRIVATE_FOLDER = 0o700;
export const PRIVATE_FILE = 0o600;

export function stateFolder(host: Host): string {
  const { SUPERBRAIN_HOME, LOCALAPPDATA, XDG_STATE_HOME } = host.env;
  if (SUPERBRAIN_HOME) return resolve(host.cwd, expandHome(SUPERBRAIN_HOME, host));
  if (host.platform === "win32")
    return join(LOCALAPPDATA || join(findHomeFolder(host), "AppData", "Local"), "superbrain");
  if (host.platform === "darwin") return join(findHomeFolder(host), "Library", "Application Support", "superbrain");
  return join(
    XDG_STATE_HOME && isAbsolute(XDG_STATE_HOME) ? XDG_STATE_HOME : join(findHomeFolder(host), ".local", "state"),
    "superbrain",
  );
}
