import { badMaterial } from "./collection.js";
import type { Git } from "./git.js";

/** Object ids, so nothing that a caller wrote reaches the diff command. Without `to`, the working tree. */
export interface Comparison {
  from: string;
  to?: string;
}

const REVISION_HINT = "Give a commit, branch or tag (main, HEAD~3), or a range (main..HEAD, main...HEAD).";

/** Only commits will do: a tree such as `HEAD:secret` would show files under other names than their own. */
async function findCommit(git: Git, name: string): Promise<string | undefined> {
  if (/^[-^]|\0/.test(name)) return undefined;
  const id = await git.ask(["rev-parse", "--verify", "--quiet", name]);
  return id && git.ask(["rev-parse", "--verify", "--quiet", `${id}^{commit}`]);
}

async function commit(git: Git, name: string): Promise<string> {
  const id = await findCommit(git, name);
  if (!id) throw badMaterial(`${JSON.stringify(name)} is not a revision in this repository.`, REVISION_HINT);
  return id;
}

async function commitOrEmptyTree(git: Git, name: string): Promise<string> {
  return (await findCommit(git, name)) ?? (await git.run(["hash-object", "-t", "tree", "--stdin"])).trim();
}

export async function comparisonOf(git: Git, revision: string | true): Promise<Comparison> {
  if (revision === true || revision === "HEAD") return { from: await commitOrEmptyTree(git, "HEAD") };
  if (revision.endsWith("^!")) {
    const to = await commit(git, revision.slice(0, -2));
    return { from: await commitOrEmptyTree(git, `${to}^`), to };
  }
  const [, left, dots, right] = /^(.*?)(\.{2,3})(.*)$/.exec(revision) ?? [];
  if (!dots) return { from: await commit(git, revision) };
  const [from, to] = [await commit(git, left || "HEAD"), await commit(git, right || "HEAD")];
  if (dots === "..") return { from, to };
  const ancestor = await git.ask(["merge-base", from, to]);
  if (!ancestor) throw badMaterial(`The two ends of ${revision} have no common ancestor.`, "Use two dots instead.");
  return { from: ancestor, to };
}
