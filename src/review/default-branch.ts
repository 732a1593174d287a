import type { Git } from "../material/git.js";

const USUAL_NAMES = ["main", "master", "trunk", "develop"];
const REMOTES = ["origin", "upstream"];

export function findCurrentBranch(git: Git): Promise<string | undefined> {
  return git.ask(["symbolic-ref", "--quiet", "--short", "HEAD"]);
}

/**
 * What the current branch would be merged into, or undefined if that cannot be told. The default branch has a local
 * copy and remote ones, any of which may be stale, so the one that leaves the fewest commits to review is taken.
 * On the default branch itself, that is the commits that have not been pushed.
 */
export async function findDefaultBranch(git: Git, current: string | undefined): Promise<string | undefined> {
  const listing = await git.run(["for-each-ref", "--format=%(refname) %(symref)", "refs/heads", "refs/remotes"]);
  const refs = new Map(listing.split("\n").map((row) => [row.split(" ")[0], row.split(" ")[1]]));
  const listCopies = (name: string): string[] =>
    [...REMOTES.map((remote) => `refs/remotes/${remote}/${name}`), `refs/heads/${name}`].filter((ref) => refs.has(ref));
  const declared = REMOTES.flatMap(
    (remote) => refs.get(`refs/remotes/${remote}/HEAD`)?.slice(`refs/remotes/${remote}/`.length) || [],
  );
  const configured = await git.ask(["config", "init.defaultBranch"]);
  const name = [...declared, ...USUAL_NAMES, ...(configured ? [configured] : [])].find(
    (one) => listCopies(one).length > 0,
  );
  if (name === undefined) return undefined;

  const copies = listCopies(name).filter((ref) => ref !== `refs/heads/${current}`);
  const distances = await Promise.all(
    copies.map(async (ref) => Number(await git.ask(["rev-list", "--count", `${ref}..HEAD`])) || 0),
  );
  const nearest = copies[distances.indexOf(Math.min(...distances))];
  return nearest?.replace(/^refs\/(?:heads|remotes)\//, "") ?? "HEAD";
}
