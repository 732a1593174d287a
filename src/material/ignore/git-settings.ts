import { dirname, join, resolve } from "node:path";
import { expandHome, findHomeFolder } from "../../base/home.js";
import { resolveRealPath } from "../paths.js";
import { askGit, type GitCaller } from "./git-command.js";

export interface GitSettings {
  /** The user's patterns for every repository. The file need not exist. */
  excludesFile: string;
  /** The real paths of that file and of every config that could name another, whether they exist or not. */
  sources: string[];
}

const CONFIG_ENTRY = /([^\0]*)\0([^\0\n]*)\n?([^\0]*)\0/g;
const INCLUDE_KEY = /^include(if\..*)?\.path$/;

/** `top` is a repository's top or, outside one, any folder. */
export async function readGitSettings(top: string, caller: GitCaller): Promise<GitSettings> {
  const { host } = caller;
  const userFolder = join(host.env.XDG_CONFIG_HOME || join(findHomeFolder(host), ".config"), "git");
  const { GIT_CONFIG_GLOBAL = join(findHomeFolder(host), ".gitconfig"), GIT_CONFIG_SYSTEM = "/etc/gitconfig" } =
    host.env;
  const configs = [GIT_CONFIG_GLOBAL, GIT_CONFIG_SYSTEM, join(userFolder, "config")];
  let excludesFile = join(userFolder, "ignore");
  const listing = (await askGit(top, ["config", "--list", "--show-origin", "-z"], caller)) ?? "";
  for (const [, origin = "", key = "", value = ""] of listing.matchAll(CONFIG_ENTRY)) {
    const config = resolve(top, origin.replace(/^file:/, ""));
    if (origin.startsWith("file:")) configs.push(config);
    if (INCLUDE_KEY.test(key)) configs.push(resolve(dirname(config), expandHome(value, host)));
    if (key === "core.excludesfile") excludesFile = resolve(top, expandHome(value, host));
  }
  const files = [excludesFile, ...configs].filter(Boolean);
  return { excludesFile, sources: [...new Set(files)].map((file) => resolveRealPath(resolve(top, file))) };
}
