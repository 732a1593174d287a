import { randomUUID } from "node:crypto";
import { lstat } from "node:fs/promises";
import { join, relative } from "node:path";
import { badMaterial } from "./collection.js";
import { type Git, openGit } from "./git.js";
import { type FilePatch, newFilePatch, splitPatch } from "./patch.js";
import { isWithin, realPathOf, withSlashes } from "./paths.js";
import { comparisonOf } from "./revisions.js";
import { BASELINE_COPY, isForbidden, isOutsideRoot, LINK, objectionTo, type Scope, WITHHELD } from "./scope.js";
import { contentOf, readTextFile, sha256Of } from "./text-file.js";

const PATCH_OPTIONS = ["-r", "-p", "-M", "--full-index", "--no-ext-diff", "--no-textconv", "--ignore-submodules=dirty"];
const MAX_BASELINE_BYTES = 200_000;

/** The stored contents that are the baseline: it may have been committed, or be what a change removes. */
async function baselineBlobs(git: Git, patches: FilePatch[], sha256: string): Promise<Set<string>> {
  const ids = patches.flatMap(({ blobs, binary }) => (binary ? [] : blobs));
  const listing = await git.run(["cat-file", "--batch-check"], ids.join("\n"));
  const small = [...listing.matchAll(/^(\w+) blob (\d+)$/gm)].flatMap(([, id = "", size]) =>
    Number(size) <= MAX_BASELINE_BYTES ? [id] : [],
  );
  const boundary = randomUUID();
  const contents = (await git.run(["cat-file", `--batch=${boundary}`], small.join("\n"))).split(`${boundary}\n`);
  return new Set(small.filter((_, index) => sha256Of(contents[index + 1]?.slice(0, -1) ?? "") === sha256));
}

/** Adds one attachment for each changed file. Paths start at the repository's top, as in the patch itself. */
class DiffGatherer {
  added = 0;
  firstSkip: string | undefined;
  readonly top: string;

  constructor(
    private readonly git: Git,
    private readonly scope: Scope,
  ) {
    this.top = realPathOf(git.top);
  }

  async addTracked(patches: FilePatch[], againstWorkingTree: boolean): Promise<void> {
    const { baselineSha256 } = this.scope;
    const copies = baselineSha256 ? await baselineBlobs(this.git, patches, baselineSha256) : new Set();
    for (const { paths, blobs, binary, text } of patches) {
      const path = paths.at(-1) ?? "";
      const isCopy = blobs.some((id) => copies.has(id)) || (againstWorkingTree && (await this.#holdsBaseline(path)));
      if (paths.some((name) => isForbidden(this.scope, join(this.top, name)))) this.#skip(path, WITHHELD);
      else if (isCopy) this.#skip(path, BASELINE_COPY);
      else {
        if (binary) this.#skip(path, "is binary to git, so the diff says only that it changed");
        this.#add(path, text);
      }
    }
  }

  async addUntracked(path: string): Promise<void> {
    const place = join(this.top, path);
    const withheld = this.scope.forbidden.find((forbidden) => isWithin(forbidden, place));
    if (withheld)
      return this.#skip(withheld === place ? path : `${withSlashes(relative(this.top, withheld))}/`, WITHHELD);
    if (path.endsWith("/")) return this.#skip(path, "is a repository of its own");
    if ((await lstat(place).catch(() => undefined))?.isSymbolicLink()) return this.#skip(path, LINK);
    const content = await readTextFile(place, this.scope.collection.maxBytes);
    const objection = objectionTo(content, this.scope);
    if (objection) this.#skip(path, objection);
    else if (content.kind === "text") this.#add(path, newFilePatch(path, content.text));
    else if (content.kind === "too_large") this.#addTooLarge(path, content.bytes);
  }

  async #holdsBaseline(path: string): Promise<boolean> {
    if (!this.scope.baselineSha256) return false;
    return objectionTo(await readTextFile(join(this.top, path), MAX_BASELINE_BYTES), this.scope) === BASELINE_COPY;
  }

  #add(path: string, patch: string): void {
    const content = contentOf(Buffer.from(patch));
    if (content.kind === "text") {
      this.scope.collection.add("diff", path, content);
      this.added++;
    } else this.#skip(path, "is binary, or text that is not in UTF-8");
  }

  #addTooLarge(path: string, bytes: number): void {
    this.scope.collection.addTooLarge(path, bytes);
    this.added++;
  }

  #skip(path: string, reason: string): void {
    this.scope.collection.skip(path, reason);
    this.firstSkip ??= `${path} ${reason}`;
  }
}

export async function addDiff(revision: string | true, scope: Scope): Promise<void> {
  const git = await openGit(scope.base, scope.host, scope.root !== undefined);
  const gatherer = new DiffGatherer(git, scope);
  const limit = ["--"];
  if (scope.root !== undefined && isOutsideRoot(scope, gatherer.top)) {
    if (!isWithin(gatherer.top, scope.root)) {
      throw badMaterial(`The repository is outside the root folder ${scope.root}.`, "Name files under the root.");
    }
    limit.push(withSlashes(relative(gatherer.top, scope.root)));
    scope.collection.skip("..", "is outside the root folder, so the diff leaves out any changes there");
  }
  const { from, to } = await comparisonOf(git, revision);
  const command = to ? ["diff-tree", ...PATCH_OPTIONS, from, to] : ["diff-index", ...PATCH_OPTIONS, from];
  await gatherer.addTracked(splitPatch(await git.run([...command, ...limit])), !to);
  if (!to) {
    const untracked = await git.run(["ls-files", "--others", "--exclude-standard", "-z", ...limit]);
    for (const path of untracked.split("\0")) if (path) await gatherer.addUntracked(path);
  }
  if (gatherer.added) return;
  const where = to ? `in ${revision}` : `since ${revision === true ? "HEAD" : revision}`;
  throw badMaterial(
    `The diff is empty: nothing ${gatherer.firstSkip ? `that can be sent has changed ${where} (${gatherer.firstSkip})` : `has changed ${where}`}.`,
    "For committed work give a revision or a range, such as HEAD~1 or main...HEAD.",
  );
}
