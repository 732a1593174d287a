import { existsSync } from "node:fs";
import { readErrorMessage } from "../base/errors.js";
import type { Host } from "../base/host.js";
import { counted, printableLine } from "../base/text.js";
import { runGit, type Worktree } from "./worktree.js";
import type { WorktreeReport } from "./worktree-state.js";

const LISTED_CHANGES = 20;

async function findChanges(worktree: Worktree, host: Host): Promise<Pick<WorktreeReport, "commits" | "changes">> {
  const { path, branch, base, git_dir } = worktree;
  const git = (...args: string[]): Promise<string> =>
    runGit(path, [`--git-dir=${git_dir}`, `--work-tree=${path}`, ...args], host);
  const others = ["ls-files", "-z", "--others", "--exclude-standard"];
  const [commits, tracked, untracked, ignored] = await Promise.all([
    git("rev-list", "--count", "--ignore-missing", "HEAD", `refs/heads/${branch}`, `^${base}`, "--"),
    git("diff", "--name-status", "-z", "--no-renames", "--ignore-submodules=dirty", base, "--"),
    git(...others),
    git(...others, "--ignored", "--directory", "--no-empty-directory"),
  ]);
  const changes: WorktreeReport["changes"] = [];
  for (const [, status, name = ""] of tracked.matchAll(/(.)\0([^\0]+)\0/g))
    changes.push({ path: name, kind: status === "A" ? "add" : status === "D" ? "delete" : "update" });
  for (const name of `${untracked}${ignored}`.split("\0")) if (name) changes.push({ path: name, kind: "add" });
  return { commits: Number(commits), changes };
}

/** Never rejects. */
export async function inspectWorktree(worktree: Worktree, host: Host): Promise<WorktreeReport> {
  const { path, branch, base } = worktree;
  const report = { path, branch, base, commits: 0, changes: [], removed: !existsSync(path) };
  if (report.removed) return { ...report, error: "its folder is gone" };
  return findChanges(worktree, host).then(
    (found) => ({ ...report, ...found }),
    (error: unknown) => ({ ...report, error: readErrorMessage(error) }),
  );
}

/** Removes the folder and its branch, but only if nothing has changed in either. Never rejects. */
export async function removeUnchangedWorktree(worktree: Worktree, host: Host): Promise<WorktreeReport> {
  const report = await inspectWorktree(worktree, host);
  if (report.error || report.commits > 0 || report.changes.length > 0) return report;
  const { repository, path, branch, base } = worktree;
  try {
    await runGit(repository, ["worktree", "remove", path], host);
    await runGit(repository, ["update-ref", "-d", `refs/heads/${branch}`, base], host);
    return { ...report, removed: true };
  } catch (error) {
    return { ...report, removed: !existsSync(path), error: readErrorMessage(error) };
  }
}

export function describeWorktree({ path, branch, commits, changes, removed, error }: WorktreeReport): string[] {
  if (removed && !error) return ["Nothing changed in the worktree, so it was removed."];
  const changed = [counted(changes.length, "change"), ...(commits > 0 ? [counted(commits, "commit")] : [])];
  const rest = changes.length - LISTED_CHANGES;
  return [
    `Worktree ${path}, on the branch ${branch}: ${error ?? changed.join(", ")}`,
    ...changes.slice(0, LISTED_CHANGES).map((change) => `  ${change.kind} ${printableLine(change.path)}`),
    ...(rest > 0 ? [`  and ${rest} more`] : []),
  ];
}
