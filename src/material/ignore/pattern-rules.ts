import { join, relative } from "node:path";
import ignore, { type Ignore } from "ignore";
import { UsageError } from "../../base/errors.js";
import { grouped } from "../../base/text.js";
import { resolveRealPath, withSlashes } from "../paths.js";
import { readTextFile } from "../text-file.js";
import type { GitCaller } from "./git-command.js";
import { GitRules } from "./git-rules.js";
import { readGitSettings } from "./git-settings.js";
import type { IgnoreRules, IgnoreTest } from "./rules.js";

/** An ignore file, whose patterns start at `folder`. */
interface Layer {
  folder: string;
  file: string;
  patterns: Ignore;
}

const MAX_FILE_BYTES = 1_000_000;
/** Without allowRelativePaths the library throws on a file whose name is all dots. */
const OPTIONS = { ignorecase: process.platform !== "linux", allowRelativePaths: true };

function routeFrom(folder: string, path: string, isFolder: boolean): string {
  return withSlashes(relative(folder, path)) + (isFolder ? "/" : "");
}

async function readLayer(folder: string, file: string): Promise<Layer[]> {
  const content = await readTextFile(file, MAX_FILE_BYTES);
  if (content.kind === "text") return [{ folder, file, patterns: ignore(OPTIONS).add(content.text) }];
  // git too goes on without a file that it cannot open.
  if (content.kind === "unreadable") return [];
  const problem = content.kind === "binary" ? "is not text" : `has more than ${grouped(MAX_FILE_BYTES)} bytes`;
  const message = `${file} ${problem}, so it is not known which files it ignores.`;
  throw new UsageError("bad_material", message, "Fix that file, or name the files one by one.");
}

/** Where git cannot be asked, a library applies the same files. */
export class PatternRules implements IgnoreRules {
  private constructor(
    /** Outermost first. */
    private readonly layers: Layer[],
    private readonly configs: string[],
    private readonly caller: GitCaller | undefined,
  ) {}

  static async open(top: string, caller: GitCaller | undefined): Promise<PatternRules> {
    const settings = caller && (await readGitSettings(top, caller));
    const files = [settings?.excludesFile ?? [], join(top, ".git/info/exclude"), join(top, ".gitignore")].flat();
    const layers = await Promise.all(files.map((file) => readLayer(top, file)));
    return new PatternRules(layers.flat(), settings?.sources ?? [], caller);
  }

  /** A pattern that excludes the folder itself no longer counts. */
  async enter(entered: string): Promise<IgnoreRules> {
    const repository = this.caller && (await GitRules.open(entered, this.caller));
    if (repository) return repository;
    const layers = this.layers.map((layer) => {
      const route = routeFrom(layer.folder, entered, true);
      if (!layer.patterns.ignores(route)) return layer;
      const exception = `!/${route.replace(/[\\*?[\]]/g, "\\$&")}`;
      return { ...layer, patterns: ignore(OPTIONS).add(layer.patterns).add(exception) };
    });
    layers.push(...(await readLayer(entered, join(entered, ".gitignore"))));
    return new PatternRules(layers, this.configs, this.caller);
  }

  async ignores(path: string, isFolder: boolean): Promise<boolean> {
    return this.#test(path, isFolder);
  }

  async prepareWalk(): Promise<IgnoreTest> {
    return (path, isFolder) => this.#test(path, isFolder);
  }

  async listSources(): Promise<string[]> {
    return [...this.configs, ...this.layers.map(({ file }) => resolveRealPath(file))];
  }

  #test(path: string, isFolder: boolean): boolean {
    for (const { folder, patterns } of this.layers.toReversed()) {
      const { ignored, unignored } = patterns.test(routeFrom(folder, path, isFolder));
      if (ignored || unignored) return ignored;
    }
    return false;
  }
}
