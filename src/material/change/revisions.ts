import type { UsageError } from "../../base/errors.js";
import { type Hint, OPTIONS, wordHint } from "../../base/hint.js";
import { nearest } from "../../base/nearest.js";
import { counted } from "../../base/text.js";
import { badMaterial } from "../collection.js";
import type { Git } from "../git.js";
import type { GitSource } from "./change.js";

/** Object ids, so that nothing a caller wrote reaches the diff command. */
export interface Comparison {
  from: string;
  to: "working" | "staged" | { commit: string };
}

export interface ResolvedSource {
  comparison: Comparison;
  base: string | undefined;
  head: string | undefined;
  warning?: string | undefined;
}

const REVISION_HINT = wordHint`Give a commit, branch or tag (main, HEAD~3), or a range (main..HEAD, main...HEAD). Choose files with ${OPTIONS.paths}.`;
const DEEPEN_HINT =
  "Fetch the history with: git fetch --unshallow (in GitHub Actions, give actions/checkout fetch-depth: 0).";
const RANGE = /^(.*?)(\.{2,3})(.*)$/s;

/** Only commits will do: a tree such as `HEAD:secret` would show files under other names than their own. */
export async function findCommit(git: Git, name: string): Promise<string | undefined> {
  if (/^[-^]|\0/.test(name)) return undefined;
  const id = await git.ask(["rev-parse", "--verify", "--quiet", name]);
  return id && git.ask(["rev-parse", "--verify", "--quiet", `${id}^{commit}`]);
}

async function isShallow(git: Git): Promise<boolean> {
  return (await git.ask(["rev-parse", "--is-shallow-repository"])) === "true";
}

function shallowError(missing: string, hint = DEEPEN_HINT): UsageError {
  return badMaterial(`This clone is shallow, and does not have ${missing}.`, hint);
}

async function suggestRevision(git: Git, name: string): Promise<Hint> {
  const refs = await git.ask(["for-each-ref", "--format=%(refname:short)", "refs/heads", "refs/remotes", "refs/tags"]);
  const match = refs && nearest(name, refs.split("\n"));
  return match ? wordHint`Did you mean "${match}"? ${REVISION_HINT}` : REVISION_HINT;
}

async function requireCommit(git: Git, name: string): Promise<string> {
  const id = await findCommit(git, name);
  if (id) return id;
  if (await isShallow(git)) {
    const otherBranch = "For another branch, also run: git fetch origin BRANCH:refs/remotes/origin/BRANCH";
    throw shallowError(`a revision ${JSON.stringify(name)}`, `${DEEPEN_HINT} ${otherBranch}`);
  }
  throw badMaterial(`${JSON.stringify(name)} is not a revision in this repository.`, await suggestRevision(git, name));
}

async function requireMergeBase(git: Git, ids: [string, string], names: string, hint: string): Promise<string> {
  const ancestor = await git.ask(["merge-base", ...ids]);
  if (ancestor) return ancestor;
  if (await isShallow(git)) throw shallowError(`a common ancestor of ${names}`);
  throw badMaterial(`${names} have no common ancestor.`, hint);
}

/** At the edge of a shallow clone, git hides a commit's parent, but the commit itself still names it. */
async function findParent(git: Git, id: string, name: string): Promise<string | undefined> {
  const parent = await findCommit(git, `${id}^`);
  if (parent) return parent;
  const [fields = ""] = (await git.run(["cat-file", "commit", id])).split("\n\n");
  if (/^parent /m.test(fields)) throw shallowError(`the parent of ${name}`);
  return undefined;
}

/** A direct comparison with a branch that has moved on shows that branch's new work as undone. */
async function warnIfAhead(
  git: Git,
  [base, head]: [string, string],
  [baseName, headName]: [string, string],
  suggest: (mergeBase: string) => string,
): Promise<string | undefined> {
  const mergeBase = await git.ask(["merge-base", base, head]);
  if (!mergeBase || mergeBase === base) return undefined;
  const ahead = counted(Number(await git.ask(["rev-list", "--count", `${head}..${base}`])), "commit");
  return `${baseName} has ${ahead} that ${headName} lacks, and the diff shows that work as undone. ${suggest(mergeBase)}`;
}

/** The revision at which a range ends. */
export function nameRangeEnd(range: string): string {
  return range.endsWith("^!") ? range.slice(0, -2) : RANGE.exec(range)?.[3] || "HEAD";
}

async function resolveRange(git: Git, range: string): Promise<Omit<ResolvedSource, "comparison">> {
  const end = nameRangeEnd(range);
  if (range.endsWith("^!")) {
    const head = await requireCommit(git, end);
    return { base: await findParent(git, head, end), head };
  }
  const [, left, dots] = RANGE.exec(range) ?? [];
  const names: [string, string] = [left || "HEAD", end];
  const ids: [string, string] = [await requireCommit(git, names[0]), await requireCommit(git, names[1])];
  const [base, head] = ids;
  if (dots === "...") return { base: await requireMergeBase(git, ids, names.join(" and "), "Use two dots."), head };
  const suggest = (): string => `To leave it out, use three dots: ${names.join("...")}`;
  return { base, head, warning: await warnIfAhead(git, ids, names, suggest) };
}

async function resolveUncommitted(
  git: Git,
  source: Exclude<GitSource, { kind: "range" }>,
): Promise<Omit<ResolvedSource, "comparison">> {
  const { against = "HEAD" } = source;
  const head = await findCommit(git, "HEAD");
  if (against === "HEAD") return { base: head, head };
  const base = await requireCommit(git, against);
  if (!head) return { base, head };
  if (source.kind === "working" && source.fromMergeBase) {
    const hint = `Compare the commits directly: ${against}..HEAD`;
    return { base: await requireMergeBase(git, [base, head], `${against} and HEAD`, hint), head };
  }
  const suggest = (mergeBase: string): string =>
    `Use --diff ${against}...HEAD for your commits, or --diff ${mergeBase.slice(0, 12)} to add uncommitted work.`;
  return { base, head, warning: await warnIfAhead(git, [base, head], [against, "HEAD"], suggest) };
}

export async function resolveSource(git: Git, source: GitSource): Promise<ResolvedSource> {
  const ends = source.kind === "range" ? await resolveRange(git, source.range) : await resolveUncommitted(git, source);
  const from = ends.base ?? (await git.run(["hash-object", "-t", "tree", "--stdin"])).trim();
  const to = source.kind === "range" ? { commit: ends.head ?? from } : source.kind;
  return { ...ends, comparison: { from, to } };
}
