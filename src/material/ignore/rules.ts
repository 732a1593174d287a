import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { isWithin } from "../paths.js";
import type { GitCaller } from "./git-command.js";
import { GitRules } from "./git-rules.js";
import { PatternRules } from "./pattern-rules.js";

export type IgnoreTest = (path: string, isFolder: boolean) => boolean;

/** What is ignored in one folder. Paths are real and absolute. */
export interface IgnoreRules {
  /** For one entry of the folder, which need not exist. */
  ignores(path: string, isFolder: boolean): Promise<boolean>;
  /** A quick test for what exists below `folder`. It holds until `enter` returns other rules. */
  prepareWalk(folder: string): Promise<IgnoreTest>;
  /** The rules of a subfolder, which may be a repository of its own. */
  enter(folder: string): Promise<IgnoreRules>;
  /** The files and folders whose content decides these rules, besides those named .gitignore. */
  listSources(): Promise<string[]>;
}

/**
 * The rules of a folder that the user named. Its parents' count up to the repository's top, or else up to `outermost`.
 * With no `caller`, git is not asked and the user's own settings do not count.
 */
export async function openIgnoreRules(
  start: string,
  caller: GitCaller | undefined,
  outermost = start,
): Promise<IgnoreRules> {
  const lineage = [start];
  for (let folder = start; dirname(folder) !== folder; folder = dirname(folder)) lineage.unshift(dirname(folder));
  const repository = lineage.findLast((folder) => existsSync(join(folder, ".git")));
  const git = repository && caller && (await GitRules.open(repository, caller));
  // git ignores all that an ignored folder holds. Whoever names one wants it, less what other patterns exclude.
  if (git && (start === repository || !(await git.excludes(start)))) return git;
  const top = repository ?? (isWithin(outermost, start) ? outermost : start);
  let rules: IgnoreRules = await PatternRules.open(top, caller);
  for (const folder of lineage.slice(lineage.indexOf(top) + 1)) rules = await rules.enter(folder);
  return rules;
}
