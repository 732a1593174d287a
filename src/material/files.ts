import { lstat, readdir, stat } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { closest, distance } from "fastest-levenshtein";
import { expandHome } from "../base/home.js";
import { counted } from "../base/text.js";
import { type Glob, parseGlob } from "./glob.js";
import { openIgnoreRules } from "./ignore/rules.js";
import { resolveRealPath, shownPath } from "./paths.js";
import { type ReadOptions, readFileContent, readStreamContent } from "./read/content.js";
import type { ImageContent } from "./read/image.js";
import { isValidRange, type LineRange, STDIN, splitRange } from "./read/line-range.js";
import { type Chunks, readChunks } from "./read/source.js";
import { isForbidden, isOutsideRoot, LINK, objectionTo, type Scope, WITHHELD } from "./scope.js";
import { type Content, whyUnreadable } from "./text-file.js";
import { type WalkEntry, walk } from "./walk.js";

/** A glob can walk a whole disk without matching anything. */
const MAX_VISITED = 200_000;
const MAX_QUOTED_SKIPS = 5;

const PASSED_OVER: Record<Exclude<WalkEntry["kind"], "file">, string> = {
  ignored: "is ignored by git",
  link: LINK,
  special: "is not a regular file",
  unreadable: "cannot be read",
};

const NOT_ONE_FILE = "is not one file, so it cannot take a range of lines";
const TEXT_ONLY = "is an image, and only a consultation can send one";
const UNASKED_IMAGE = "is an image, which is sent only when named";

function pathExists(path: string): Promise<boolean> {
  return lstat(path).then(Boolean, () => false);
}

async function nearMiss(path: string, scope: Scope): Promise<string> {
  const names = await readdir(dirname(path)).catch(() => []);
  const nearest = names.length ? closest(basename(path), names) : undefined;
  if (nearest === undefined || distance(basename(path), nearest) > 2) return "";
  return ` (did you mean ${shownPath(join(dirname(path), nearest), scope.host)}?)`;
}

/** Adds what names stand for. Each method returns what is wrong, so that one error can name every bad entry. */
export class FileGatherer {
  /** By real path and range: what two entries cover is sent once. */
  readonly #taken = new Set<string>();

  constructor(
    private readonly scope: Scope,
    private readonly stdin: Buffer | Chunks | undefined,
  ) {}

  /** `entry` is a file, folder, glob or "-", and may end in a range of lines. */
  async addEntry(entry: string): Promise<string | undefined> {
    const { host, base } = this.scope;
    const literal = resolve(base, expandHome(entry, host));
    const isFileName = entry !== STDIN && (await pathExists(literal));
    const { name, range } = isFileName ? { name: entry } : splitRange(entry);
    if (range && !isValidRange(range)) return "names no lines; write FILE:FROM-TO, counting from 1, or FILE:-COUNT";
    if (name !== STDIN) return this.#addName(name, range);
    return this.#addStream("stdin", Buffer.isBuffer(this.stdin) ? [this.stdin] : (this.stdin ?? []), range);
  }

  async #addName(name: string, range: LineRange | undefined): Promise<string | undefined> {
    const { host, base, root } = this.scope;
    const expanded = expandHome(name, host);
    const path = resolve(base, expanded);
    const exists = await pathExists(path);
    const glob = exists ? undefined : parseGlob(expanded, base);
    // Checked first, so that an error does not tell what exists beyond the root.
    const real = resolveRealPath(glob?.folder ?? path);
    if (isOutsideRoot(this.scope, real)) return `is outside the root folder ${this.scope.root}`;
    if (isForbidden(this.scope, real)) return WITHHELD;
    if (glob) return range ? NOT_ONE_FILE : this.#addFolder(glob.folder, real, glob);
    const stats = await stat(path).catch(whyUnreadable);
    if (typeof stats === "string") return exists ? stats : stats + (await nearMiss(path, this.scope));
    if (stats.isDirectory()) return range ? NOT_ONE_FILE : this.#addFolder(path, real);
    // A root marks a server, whose caller must not make it wait on a pipe.
    if (stats.isFIFO() && root === undefined) return this.#addStream(name, readChunks(path), range);
    return this.#addFile(path, real, { range });
  }

  get #readOptions(): ReadOptions {
    const { collection, encoding, mask, takesImages } = this.scope;
    return { maxBytes: collection.maxBytes, encoding, mask, imageObjection: takesImages ? undefined : TEXT_ONLY };
  }

  async #addStream(shown: string, chunks: Chunks, range: LineRange | undefined): Promise<string | undefined> {
    return this.#addContent("stdin", shown, await readStreamContent(chunks, { ...this.#readOptions, range }));
  }

  #addContent(kind: "file" | "stdin", shown: string, content: Content | ImageContent): string | undefined {
    if (content.kind === "image") {
      this.scope.collection.addImage({ ...content, path: shown });
      return undefined;
    }
    const objection = objectionTo(content, this.scope);
    if (objection) return objection;
    if (content.kind === "text") this.scope.collection.add(kind, shown, content);
    if (content.kind === "too_large") this.scope.collection.addTooLarge(shown, content.bytes);
    return undefined;
  }

  async #addFile(
    path: string,
    real: string,
    how: Pick<ReadOptions, "range" | "skipsPdf" | "imageObjection">,
  ): Promise<string | undefined> {
    const key = how.range ? `${real}\0${JSON.stringify(how.range)}` : real;
    if (this.#taken.has(real) || this.#taken.has(key)) return undefined;
    const shown = shownPath(path, this.scope.host);
    const content = await readFileContent(real, { ...this.#readOptions, ...how, path: shown });
    const objection = this.#addContent("file", shown, content);
    if (!objection) this.#taken.add(key);
    return objection;
  }

  async #addFolder(folder: string, realFolder: string, glob?: Glob): Promise<string | undefined> {
    const { host, collection } = this.scope;
    const firstSkips: string[] = [];
    const skip = (route: string, isFolder: boolean, reason: string, code?: "filtered"): void => {
      const shown = shownPath(join(folder, route), host) + (isFolder ? "/" : "");
      collection.skip(shown, reason, code);
      if (firstSkips.length < MAX_QUOTED_SKIPS) firstSkips.push(`${shown} ${reason}`);
    };
    const skipsImages = this.scope.takesImages && !glob?.namesImages;
    const how = { skipsPdf: !glob?.namesPdfs, ...(skipsImages && { imageObjection: UNASKED_IMAGE }) };
    let visited = 0;
    let added = 0;
    const enter = (route: string, real: string): boolean => {
      if (++visited > MAX_VISITED || glob?.mayMatchBelow(route) === false) return false;
      if (!isForbidden(this.scope, real)) return true;
      skip(route, true, WITHHELD);
      return false;
    };
    if (!(await stat(realFolder).catch(() => undefined))?.isDirectory()) return "matches no file";
    const rules = await openIgnoreRules(realFolder, { host }, resolveRealPath(host.cwd));
    for await (const { path, route, isFolder, kind } of walk(realFolder, { enter, rules })) {
      if (++visited > MAX_VISITED) break;
      if (!isFolder && glob?.matches(route) === false) continue;
      const unwanted = this.scope.filter.findObjection(join(folder, route));
      if (unwanted) {
        skip(route, isFolder, unwanted, "filtered");
        continue;
      }
      const barred = kind !== "file" ? PASSED_OVER[kind] : isForbidden(this.scope, path) ? WITHHELD : undefined;
      const objection = barred ?? (await this.#addFile(join(folder, route), path, how));
      if (objection) skip(route, isFolder, objection);
      else added++;
    }
    if (visited > MAX_VISITED) return `covers more than ${counted(MAX_VISITED, "file")}; name a smaller folder`;
    if (added) return undefined;
    const nothing = glob ? "matches no file" : "holds no file";
    return firstSkips.length ? `${nothing} that can be sent (${firstSkips.join("; ")})` : nothing;
  }
}
