import { existsSync } from "node:fs";
import { lstat } from "node:fs/promises";
import { join, posix, relative } from "node:path";
import { UsageError } from "../../base/errors.js";
import type { Host } from "../../base/host.js";
import { grouped } from "../../base/text.js";
import { type Git, openGit } from "../git.js";
import { isWithin, resolveRealPath, withSlashes } from "../paths.js";
import { BASELINE_COPY, LINK, objectionTo, WITHHELD } from "../scope.js";
import { type Content, readContent, readTextFile } from "../text-file.js";
import type { ChangeCollector, FileFacts } from "./collector.js";
import {
  type DiffEntry,
  listEntries,
  listSubmodules,
  MAX_WHOLE_FILE_BYTES,
  measureBlobs,
  readBlobs,
  readPatches,
} from "./git-diff.js";
import { createEmptyPatch, type FilePatch } from "./patch.js";
import { type Comparison, findCommit } from "./revisions.js";

export interface Repository {
  git: Git;
  comparison: Comparison;
  /** Limits the comparison to these folders. */
  pathspecs: string[];
  /** For a submodule: its path with a slash, and whether it moved to another commit. */
  prefix: string;
  isUpdate: boolean;
}

/** Git sets these for its hooks, and they would point a submodule's commands at the outer repository. */
const REPOSITORY_VARIABLES = /^GIT_(?:DIR|WORK_TREE|INDEX_FILE|COMMON_DIR)$/;
const ATTRIBUTES_FILE = ".gitattributes";
const ATTRIBUTE_VALUES: Record<string, boolean> = { set: true, true: true, unset: false, false: false };
const EMPTY = { kind: "text", text: "", sha256: "", bytes: 0, undecodable: 0 } as const;

/** UTF-16 spends two bytes on each unit, and two more on a byte order mark. Text in UTF-8 rarely has that size. */
function isUtf16({ text, bytes }: { text: string; bytes: number }): boolean {
  return text !== "" && [0, 2].includes(bytes - text.length * 2);
}

async function readGeneratedAttributes(git: Git, paths: string[]): Promise<Map<string, boolean | undefined>> {
  const output = await git.run(["check-attr", "--stdin", "-z", "linguist-generated"], paths.join("\0"));
  const fields = output.split("\0");
  return new Map(paths.map((path, index) => [path, ATTRIBUTE_VALUES[fields[index * 3 + 2] ?? ""]]));
}

/** Reads the changes of one repository, and of its submodules, into a collector. */
export class RepositoryReader {
  #generated = new Map<string, boolean | undefined>();
  #ignored = new Set<string>();

  constructor(
    private readonly repository: Repository,
    private readonly collector: ChangeCollector,
    private readonly host: Host,
    private readonly root: string | undefined,
  ) {}

  async read(): Promise<void> {
    const { git, comparison, pathspecs } = this.repository;
    const isWorking = comparison.to === "working";
    const [entries, untracked, ignored, submodules] = await Promise.all([
      listEntries(git, comparison, pathspecs),
      isWorking ? this.#listFiles("--others") : [],
      this.#listFiles("--cached", "--ignored"),
      isWorking ? listSubmodules(git, pathspecs) : new Map<string, string>(),
    ]);
    const wantedEntries = entries.filter((entry) => this.#admitEntry(entry));
    const wantedUntracked = this.#dropWithheld(untracked).filter((path) =>
      this.collector.admit(this.#rename({ path })),
    );
    this.#ignored = new Set(ignored);
    this.#generated = await readGeneratedAttributes(git, [
      ...wantedEntries.map(({ path }) => path),
      ...wantedUntracked,
    ]);
    this.#distrustNewAttributes(entries, untracked);
    await this.#addTracked(wantedEntries);
    for (const path of wantedUntracked) await this.#addUntracked(path);

    for (const { path, oldId, newId, isSubmodule } of entries) {
      submodules.delete(path);
      if (isSubmodule)
        await this.#addSubmodule(path, { from: oldId, to: isWorking ? "working" : { commit: newId } }, true);
    }
    for (const [path, from] of submodules) await this.#addSubmodule(path, { from, to: "working" }, false);
  }

  /** An edit must not hide behind an attribute that the same change may have given its file. */
  #distrustNewAttributes(entries: readonly DiffEntry[], untracked: readonly string[]): void {
    const folders = [...entries.map(({ path }) => path), ...untracked]
      .filter((path) => posix.basename(path) === ATTRIBUTES_FILE)
      .map((path) => path.slice(0, -ATTRIBUTES_FILE.length));
    for (const { path, oldId } of entries) {
      const isEdit = /[^0]/.test(oldId);
      if (isEdit && this.#generated.get(path) && folders.some((folder) => path.startsWith(folder)))
        this.#generated.delete(path);
    }
  }

  async #listFiles(...options: string[]): Promise<string[]> {
    const { git, pathspecs } = this.repository;
    const listing = await git.run(["ls-files", ...options, "--exclude-standard", "-z", "--", ...pathspecs]);
    return listing.split("\0").filter(Boolean);
  }

  /** Gives a file the names that it has from the outermost repository's top. */
  #rename<File extends { path: string; oldPath?: string | undefined }>(file: File): File {
    const { prefix } = this.repository;
    return { ...file, path: prefix + file.path, oldPath: file.oldPath && prefix + file.oldPath };
  }

  #skip(path: string, reason: string): void {
    this.collector.skip(this.repository.prefix + path, reason);
  }

  #listFacts(path: string, isWhole: boolean): FileFacts {
    return {
      isWhole,
      isIgnored: this.#ignored.has(path),
      generatedAttribute: this.#generated.get(path),
      fromSubmoduleUpdate: this.repository.isUpdate,
    };
  }

  #admitEntry(entry: DiffEntry): boolean {
    if (entry.isUnmerged) this.#skip(entry.path, "has a merge conflict, so nothing of it is staged");
    return !entry.isUnmerged && this.collector.admit(this.#rename(entry));
  }

  /** A withheld folder is listed once, not file by file. */
  #dropWithheld(paths: string[]): string[] {
    const { top } = this.repository.git;
    const folders = new Set<string>();
    const rest = paths.filter((path) => {
      const place = join(top, path);
      const folder = this.collector.rules.forbidden.find((other) => other !== place && isWithin(other, place));
      if (folder) folders.add(folder);
      return !folder;
    });
    for (const folder of folders) this.#skip(`${withSlashes(relative(top, folder))}/`, WITHHELD);
    return rest;
  }

  #readWorkingFile(path: string): Promise<Content> {
    return readTextFile(join(this.repository.git.top, path), MAX_WHOLE_FILE_BYTES, this.collector.rules.encoding);
  }

  /** Git's filters can make a file's patch differ from the bytes on disk. */
  async #holdsBaseline(path: string): Promise<boolean> {
    const { rules } = this.collector;
    if (!rules.baselineSha256 || this.repository.comparison.to !== "working") return false;
    return objectionTo(await this.#readWorkingFile(path), rules) === BASELINE_COPY;
  }

  async #addTracked(entries: DiffEntry[]): Promise<void> {
    const { git, comparison } = this.repository;
    const unread = new Set(entries.map(({ path }) => path));
    const binaries: FilePatch[] = [];
    for await (const { patch, isWhole } of readPatches(git, comparison, entries)) {
      unread.delete(patch.path);
      if (await this.#holdsBaseline(patch.path)) this.#skip(patch.path, BASELINE_COPY);
      else if (patch.binary) binaries.push(patch);
      else this.collector.addPatch(this.#rename(patch), this.#listFacts(patch.path, isWhole));
    }
    await this.#addBinaries(binaries);
    for (const path of unread) if (path.includes("\ufffd")) this.#skip(path, "has a name that is not UTF-8");
  }

  /** Git takes UTF-16 for binary, because of its zero bytes. */
  async #addBinaries(patches: FilePatch[]): Promise<void> {
    if (patches.length === 0) return;
    const { git, comparison } = this.repository;
    const ids = patches.flatMap(({ oldBlob = "", newBlob = "" }) => [oldBlob, newBlob]);
    const sizes = [...(await measureBlobs(git, ids))].filter(([, size]) => size <= MAX_WHOLE_FILE_BYTES);
    const stored = new Map<string, Content>();
    for await (const [id, bytes] of readBlobs(git, sizes))
      stored.set(id, readContent(bytes, this.collector.rules.encoding));
    for (const patch of patches) {
      const { path, status, oldBlob = "", newBlob = "" } = patch;
      const before = status === "added" ? EMPTY : stored.get(oldBlob);
      let after = status === "deleted" ? EMPTY : stored.get(newBlob);
      if (!after && comparison.to === "working" && before?.kind === "text") after = await this.#readWorkingFile(path);
      const facts = this.#listFacts(path, true);
      // Other text is binary to git because the user said so, or because a filter encrypts it.
      if (before?.kind === "text" && after?.kind === "text" && (isUtf16(before) || isUtf16(after))) {
        this.collector.addTexts(this.#rename(patch), before, after, facts);
      } else this.collector.addPatch(this.#rename(patch), facts);
    }
  }

  async #addUntracked(path: string): Promise<void> {
    if (path.endsWith("/")) return this.#skip(path, "is a repository of its own");
    const stats = await lstat(join(this.repository.git.top, path)).catch(() => undefined);
    if (stats?.isSymbolicLink()) return this.#skip(path, LINK);
    const content = await this.#readWorkingFile(path);
    if (content.kind === "too_large")
      return this.#skip(path, `is untracked and too large (${grouped(content.bytes)} bytes)`);
    const objection = objectionTo(content, this.collector.rules);
    if (objection) return this.#skip(path, objection);
    if (content.kind !== "text") return;
    const patch = this.#rename({ ...createEmptyPatch(), path, status: "added" as const, sha256: content.sha256 });
    this.collector.addTexts(patch, EMPTY, content, { ...this.#listFacts(path, true), fromSubmoduleUpdate: false });
  }

  async #addSubmodule(path: string, comparison: Comparison, hasMoved: boolean): Promise<void> {
    const prefix = `${this.repository.prefix}${path}/`;
    const git = await this.#openSubmodule(path);
    const commits = typeof comparison.to === "object" ? [comparison.from, comparison.to.commit] : [comparison.from];
    const found = git ? await Promise.all(commits.map((id) => findCommit(git, id))) : [];
    if (git && found.every(Boolean)) {
      const submodule = { git, comparison, pathspecs: [], prefix, isUpdate: hasMoved || this.repository.isUpdate };
      await new RepositoryReader(submodule, this.collector, this.host, this.root).read();
    } else if (hasMoved || existsSync(join(this.repository.git.top, path, ".git"))) {
      this.collector.skip(prefix, "is a submodule whose commits cannot be read here; try git submodule update --init");
    }
  }

  async #openSubmodule(path: string): Promise<Git | undefined> {
    const outer = this.repository.git;
    const folder = join(outer.top, path);
    if (!existsSync(join(folder, ".git"))) return undefined;
    const env = Object.fromEntries(Object.entries(this.host.env).filter(([name]) => !REPOSITORY_VARIABLES.test(name)));
    const git = await openGit(folder, { ...this.host, env }, this.root !== undefined).catch((error: unknown) => {
      if (error instanceof UsageError) return undefined;
      throw error;
    });
    if (git?.top !== folder) return undefined;
    if (this.root === undefined) return git;
    // A .git file can point at any repository on the machine.
    const findStore = async (repository: Git): Promise<string> =>
      resolveRealPath((await repository.run(["rev-parse", "--absolute-git-dir"])).trim());
    const store = await findStore(git);
    return isWithin(this.root, store) || isWithin(await findStore(outer), store) ? git : undefined;
  }
}
