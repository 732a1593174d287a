import { decode } from "../base/decode.js";
import { UsageError } from "../base/errors.js";
import { OPTIONS, wordHint } from "../base/hint.js";
import type { Host } from "../base/host.js";
import type { Change, GitSource } from "../material/change/change.js";
import { type ChangeOptions, gatherChange, refuseEmptyChange } from "../material/change/gather.js";
import { findCommit, nameRangeEnd } from "../material/change/revisions.js";
import { type ChangeSelection, isRange } from "../material/change/selection.js";
import { type Git, openGit } from "../material/git.js";
import { isWithin, resolveRealPath } from "../material/paths.js";
import type { PullRequest } from "../runs/findings/schema.js";
import { findCurrentBranch, findDefaultBranch } from "./default-branch.js";
import { type Guidelines, readGuidelines } from "./guidelines.js";

export interface TargetOptions {
  /** A branch, a commit or a range. By default, the branch that this one would be merged into. */
  target?: string | undefined;
  staged?: boolean | undefined;
  /** A patch, in place of anything in git. */
  patch?: string | Buffer | undefined;
  /** A GitHub pull request's number or URL. */
  pr?: string | number | undefined;
}

/** What is to be reviewed. */
export interface Target {
  /** For people: "fix-login against origin/main". */
  name: string;
  change: Change;
  branch?: string | undefined;
  guidelines?: Guidelines | undefined;
  pullRequest?: PullRequest | undefined;
  /** The same change as `consult` would ask for it. A patch and a pull request have none. */
  selection?: ChangeSelection | undefined;
  /** The files that were added or edited between a commit and this change's base. Undefined unless it leads there. */
  listChangedBelow?(commit: string): Promise<string[] | undefined>;
}

async function chooseSource(
  git: Git,
  branch: string | undefined,
  { target, staged }: TargetOptions,
): Promise<{ source: GitSource; name: string; warning?: string }> {
  if (staged) return { source: { kind: "staged" }, name: "the staged changes" };
  if (target !== undefined && isRange(target)) {
    // A hook passes whole commit ids, and two of those fill a row.
    const name = target.replace(/\b([\da-f]{12})[\da-f]{28,}\b/g, "$1").replaceAll("refs/heads/", "");
    return { source: { kind: "range", range: target }, name };
  }
  const against = target ?? (await findDefaultBranch(git, branch));
  if (against !== undefined && against !== "HEAD") {
    return {
      source: { kind: "working", against, fromMergeBase: true },
      name: `${branch ?? "HEAD"} against ${against}`,
    };
  }
  const uncommitted = { source: { kind: "working" }, name: "the uncommitted changes" } as const;
  if (against !== undefined || !(await git.ask(["rev-parse", "--quiet", "--verify", "HEAD"]))) return uncommitted;
  const warning =
    "No default branch was found, so only uncommitted changes are reviewed. Name the base: superbrain review BRANCH";
  return { ...uncommitted, warning };
}

/** Edits are named by their base commit, so that committing them does not count as changing them. */
function selectAgain(source: GitSource, base: string | undefined): ChangeSelection {
  if (source.kind === "range") return { diff: source.range };
  return source.kind === "staged" ? { staged: true, diff: base?.slice(0, 12) } : { diff: base?.slice(0, 12) ?? true };
}

async function listChangedBetween(git: Git, from: string, to: string | undefined): Promise<string[] | undefined> {
  const commit = await findCommit(git, from);
  if (!commit || !to || (await git.ask(["merge-base", commit, to])) !== commit) return undefined;
  return (await git.run(["diff-tree", "-r", "-z", "--name-only", "--diff-filter=d", commit, to])).split("\0");
}

/** A range belongs to the branch at its end, which a push may name while another is checked out. */
async function findRangeBranch(git: Git, range: string): Promise<string | undefined> {
  const ref = await git.ask(["rev-parse", "--quiet", "--verify", "--symbolic-full-name", nameRangeEnd(range)]);
  return /^refs\/heads\/(.+)/.exec(ref ?? "")?.[1];
}

async function gatherFromGit(options: TargetOptions, gathering: ChangeOptions, host: Host): Promise<Target> {
  const { root } = gathering;
  const git = await openGit(host.cwd, host, root !== undefined);
  const branch = await findCurrentBranch(git);
  const { source, name, warning } = await chooseSource(git, branch, options);
  const change = await gatherChange(source, gathering, host);
  refuseEmptyChange(change, source);
  if (warning) change.warnings.push(warning);
  const mayReadTop = root === undefined || isWithin(resolveRealPath(root), git.top);
  return {
    name,
    change,
    branch: (source.kind === "range" && (await findRangeBranch(git, source.range))) || branch,
    selection: selectAgain(source, change.base),
    listChangedBelow: (commit) => listChangedBetween(git, commit, change.base),
    guidelines: change.base && mayReadTop ? await readGuidelines(git, change.base) : undefined,
  };
}

async function gatherPatch(patch: string | Buffer, gathering: ChangeOptions, host: Host): Promise<Target> {
  const source = {
    kind: "patch",
    text: typeof patch === "string" ? patch : decode(patch, gathering.encoding),
  } as const;
  const change = await gatherChange(source, gathering, host);
  refuseEmptyChange(change, source);
  return { name: "a patch", change };
}

export async function gatherTarget(options: TargetOptions, gathering: ChangeOptions, host: Host): Promise<Target> {
  const { target, staged, patch, pr } = options;
  if ([target, staged || undefined, patch, pr].filter((given) => given !== undefined).length > 1) {
    throw new UsageError(
      "bad_usage",
      "A review has one target.",
      wordHint`Give only one of ${{ shell: "a revision, a patch", mcp: "target" }}, ${OPTIONS.staged} and ${OPTIONS.pr}.`,
    );
  }
  if (pr !== undefined) {
    const pull = await (await import("./github/gather.js")).gatherPullRequest(pr, gathering, host);
    const { repository, number } = pull.pullRequest;
    return { name: `pull request ${number} of ${repository}`, ...pull };
  }
  return patch === undefined ? gatherFromGit(options, gathering, host) : gatherPatch(patch, gathering, host);
}
