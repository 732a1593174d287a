import { homedir } from "node:os";
import type { Host } from "./host.js";

export function findHomeFolder({ env, platform }: Host): string {
  return (platform === "win32" ? env.USERPROFILE : env.HOME) || homedir();
}

/** No shell has expanded a `~` that comes from a file or a quoted argument. */
export function expandHome(path: string, host: Host): string {
  return path.replace(/^~(?=$|[\\/])/, () => findHomeFolder(host));
}
