// A branch and folder of its own for one agent or thread. Nothing here uses force, so no work is ever lost.
import { randomBytes } from "node:crypto";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import * as z from "zod";
import { readErrorMessage, UsageError } from "../base/errors.js";
import type { Host } from "../base/host.js";
import { clip, oneLine } from "../base/text.js";
import { findProgram } from "../process/executable.js";
import { resolveRealPath } from "./paths.js";

/** At the repository's top, where the project's installed packages can still be found from it. */
export const WORKTREES_FOLDER = ".superbrain-worktrees";

export const worktreeSchema = z.object({
  path: z.string(),
  branch: z.string(),
  /** The commit that it started from. */
  base: z.string(),
  /** The top folder of the working tree that it was made from. */
  repository: z.string(),
  /** Stored because whoever works in `path` can point its .git file at a config that names programs. */
  git_dir: z.string(),
});
export type Worktree = z.infer<typeof worktreeSchema>;

const TIMEOUT_MS = 300_000;
const MAX_OUTPUT_BYTES = 64_000_000;
/** In a git hook these describe another repository. */
const LOCATING_VARIABLES = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|PREFIX)$/;
/** Hooks may live in the working tree, where an agent can write them. */
const NO_PROGRAMS = ["-c", "core.hooksPath=/dev/null", "-c", "core.fsmonitor=false"];

/** The command's output. A failure is an error with git's own reason. */
export async function runGit(cwd: string, args: string[], host: Host): Promise<string> {
  const git = findProgram("git", host);
  if (!git) throw new Error("git is not on PATH");
  const env = Object.fromEntries(Object.entries(host.env).filter(([name]) => !LOCATING_VARIABLES.test(name)));
  const { capture } = await import("../process/capture.js");
  const { ok, ending, stdout, stderr } = await capture(
    { command: git.command, args: [...git.leadingArgs, ...NO_PROGRAMS, ...args], cwd, env },
    { timeoutMs: TIMEOUT_MS, maxBytes: MAX_OUTPUT_BYTES },
  );
  if (ok) return stdout.replace(/\r?\n$/, "");
  throw new Error(typeof ending === "string" ? `git was stopped (${ending})` : clip(oneLine(stderr), 400));
}

async function checkOut({ repository, path, branch, base }: Omit<Worktree, "git_dir">, host: Host): Promise<Worktree> {
  mkdirSync(dirname(path), { recursive: true });
  if (resolveRealPath(path) !== path) throw new Error(`${dirname(path)} is a link to somewhere else`);
  const ignoreFile = join(dirname(path), ".gitignore");
  if (!existsSync(ignoreFile)) writeFileSync(ignoreFile, "*\n", { flag: "wx" });
  const hasBranch = await runGit(repository, ["branch", "--list", branch], host);
  await runGit(repository, ["worktree", "add", ...(hasBranch ? [path, branch] : ["-b", branch, path, base])], host);
  return { path, branch, base, repository, git_dir: await runGit(path, ["rev-parse", "--absolute-git-dir"], host) };
}

function refuse(error: unknown, folder: string): never {
  throw new UsageError(
    "bad_usage",
    `No worktree can be made for ${folder}: ${readErrorMessage(error)}`,
    "Use a git repository that has a commit, or do without --worktree.",
  );
}

/** Checks out HEAD of the repository that holds `folder` on a new branch. `cwd` is the same place in the copy. */
export async function createWorktree(
  folder: string,
  label: string,
  host: Host,
): Promise<{ worktree: Worktree; cwd: string; warnings: string[] }> {
  try {
    const repository = resolveRealPath(await runGit(folder, ["rev-parse", "--show-toplevel"], host));
    const base = await runGit(repository, ["rev-parse", "--verify", "HEAD"], host);
    const isDirty = await runGit(repository, ["--no-optional-locks", "status", "--porcelain"], host);
    const words = label.slice(0, 30).match(/[a-z\d]+/gi) ?? [];
    const name = [...words, randomBytes(3).toString("hex")].join("-").toLowerCase();
    const path = join(repository, WORKTREES_FOLDER, name);
    const worktree = await checkOut({ repository, path, branch: `superbrain/${name}`, base }, host);
    const cwd = join(path, relative(repository, resolveRealPath(folder)));
    mkdirSync(cwd, { recursive: true });
    const warnings = isDirty ? ["The worktree starts from your last commit, without your uncommitted changes."] : [];
    return { worktree, cwd, warnings };
  } catch (error) {
    return refuse(error, folder);
  }
}

/** Brings back a worktree that has been removed, at its old path, since a CLI files its conversation under that. */
export async function restoreWorktree(worktree: Worktree, cwd: string, host: Host): Promise<Worktree> {
  if (existsSync(worktree.path)) return worktree;
  try {
    // git still lists a worktree whose folder was deleted by hand.
    await runGit(worktree.repository, ["worktree", "remove", worktree.path], host).catch(() => {});
    const restored = await checkOut(worktree, host);
    mkdirSync(cwd, { recursive: true });
    return restored;
  } catch (error) {
    return refuse(error, worktree.repository);
  }
}

/** The folder of the original working tree that `cwd`, in the worktree, is a copy of. */
export function findSourceFolder({ repository, path }: Worktree, cwd: string): string {
  return join(repository, relative(path, cwd));
}
