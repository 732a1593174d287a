import { existsSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";

/** The top folder of the repository that holds `folder`, or that folder itself outside one. It starts no git process. */
export function findRepository(folder: string): string {
  const start = existsSync(folder) ? realpathSync(folder) : folder;
  for (let current = start; ; current = dirname(current)) {
    // In a worktree or a submodule, .git is a file.
    if (existsSync(join(current, ".git"))) return current;
    if (dirname(current) === current) return start;
  }
}
