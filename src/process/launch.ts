import type { Environment } from "../base/host.js";

export interface Launch {
  command: string;
  args: readonly string[];
  cwd: string;
  /** The whole environment; nothing of ours is added. */
  env: Environment;
}

export interface Exit {
  code: number | null;
  signal: NodeJS.Signals | null;
  /** Set when the program never started: ENOENT, EACCES, E2BIG and the like. */
  spawnError?: string;
}
