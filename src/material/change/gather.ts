import { relative, resolve } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { computeHash } from "../../base/hash.js";
import { FILE_FILTERS, type Hint, OPTIONS, wordHint } from "../../base/hint.js";
import type { Host } from "../../base/host.js";
import type { Masker } from "../../privacy/secrets.js";
import { badMaterial, EmptyChangeError } from "../collection.js";
import { openGit } from "../git.js";
import { createPathFilter, type PathPatterns } from "../path-filter.js";
import { isWithin, resolveRealPath, withSlashes } from "../paths.js";
import type { Change, ChangeSource, GitSource } from "./change.js";
import { ChangeCollector } from "./collector.js";
import { COMMITS_PATH, readCommits } from "./commits.js";
import { parsePatch } from "./patch.js";
import { RepositoryReader } from "./repository.js";
import { resolveSource } from "./revisions.js";

export interface ChangeOptions extends PathPatterns {
  mask: Masker;
  /** Files and folders that no seat may see. */
  forbidden: readonly string[];
  /** Nothing outside this folder is read, and no program that the repository's config names is run. */
  root?: string | undefined;
  baselineSha256?: string | undefined;
  /** From `loadEncoding`. */
  encoding?: string | undefined;
}

export function createCollector(top: string, options: ChangeOptions, host: Host): ChangeCollector {
  const { mask, baselineSha256, encoding } = options;
  const forbidden = options.forbidden.map((path) => resolveRealPath(resolve(host.cwd, path)));
  const filter = createPathFilter(options, resolveRealPath(host.cwd), top);
  return new ChangeCollector({ top, forbidden, filter, baselineSha256, encoding, mask });
}

function gatherPatch(text: string, options: ChangeOptions, host: Host): Change {
  const isColoured = text.includes("\x1b[1mdiff ");
  const patches = parsePatch(Buffer.from(isColoured ? stripVTControlCharacters(text) : text));
  if (patches.length === 0 && text.trim()) {
    throw badMaterial("The input is not a patch.", "Pass the output of git diff, git format-patch or diff -u.");
  }
  const collector = createCollector(resolveRealPath(host.cwd), { ...options, encoding: undefined }, host);
  for (const patch of patches) if (collector.admit(patch)) collector.addPatch(patch, { isWhole: false });
  return collector.finish();
}

async function gatherFromGit(source: GitSource, options: ChangeOptions, host: Host): Promise<Change> {
  const root = options.root === undefined ? undefined : resolveRealPath(resolve(host.cwd, options.root));
  const git = await openGit(host.cwd, host, root !== undefined);
  const collector = createCollector(git.top, options, host);
  const pathspecs: string[] = [];
  if (root !== undefined && !isWithin(root, git.top)) {
    if (!isWithin(git.top, root)) {
      throw badMaterial(`The repository is outside the root folder ${root}.`, "Name files under the root.");
    }
    pathspecs.push(withSlashes(relative(git.top, root)));
    collector.skip("..", "is outside the root folder, so the diff leaves out any changes there");
  }
  const { comparison, base, head, warning } = await resolveSource(git, source);
  await new RepositoryReader({ git, comparison, pathspecs, prefix: "", isUpdate: false }, collector, host, root).read();
  const change = collector.finish();
  for (const { id, message } of head && head !== base ? await readCommits(git, base, head, pathspecs) : []) {
    const { text, found } = options.mask(message);
    change.commits.push({ id, message: text });
    change.masked.push(...found.map((secret) => ({ where: COMMITS_PATH, ...secret })));
  }
  return { ...change, warnings: warning ? [warning] : [], top: git.top, base, head };
}

/** Reads and masks a whole change, which may be empty. Whatever is wrong is a UsageError. */
export async function gatherChange(source: ChangeSource, options: ChangeOptions, host: Host): Promise<Change> {
  return source.kind === "patch" ? gatherPatch(source.text, options, host) : gatherFromGit(source, options, host);
}

export function hashChange({ files }: Change): string {
  return computeHash(JSON.stringify(files.map(({ path, sha256, textHashes }) => [path, textHashes ?? sha256])));
}

export function refuseEmptyChange({ files, skipped: [first] }: Change, source: ChangeSource): void {
  if (files.length > 0) return;
  let where = "in the patch";
  if (source.kind === "range") where = `in ${source.range}`;
  if (source.kind === "working") where = `since ${source.against ?? "HEAD"}`;
  if (source.kind === "staged") where = `in the index since ${source.against ?? "HEAD"}`;
  const what = first ? `that can be sent has changed ${where} (${first.path} ${first.reason})` : `has changed ${where}`;
  let hint: Hint | string = "For committed work give a revision or a range, such as HEAD~1 or main...HEAD.";
  if (source.kind === "staged") hint = wordHint`Stage your changes with git add, or leave out ${OPTIONS.staged}.`;
  if (source.kind === "patch") hint = "Check the command that makes the patch.";
  if (first?.code === "filtered") hint = wordHint`Check the patterns of ${FILE_FILTERS}.`;
  throw new EmptyChangeError("bad_material", `The diff is empty: nothing ${what}.`, hint);
}
