import { isAbsolute, join } from "node:path";
import { findHomeFolder } from "../base/home.js";
import type { Host } from "../base/host.js";
import { findRepository } from "../base/repository.js";

export function userConfigPath(host: Host): string {
  const { APPDATA, XDG_CONFIG_HOME } = host.env;
  const home = findHomeFolder(host);
  const windowsBase = APPDATA || join(home, "AppData", "Roaming");
  const unixBase = XDG_CONFIG_HOME && isAbsolute(XDG_CONFIG_HOME) ? XDG_CONFIG_HOME : join(home, ".config");
  return join(host.platform === "win32" ? windowsBase : unixBase, "superbrain", "config.json");
}

export function findRepositoryConfig(host: Host): string {
  return join(findRepository(host.cwd), ".superbrain", "config.json");
}
