import { existsSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { resolveRealPath, withSlashes } from "../paths.js";
import { askGit, type GitCaller } from "./git-command.js";
import { readGitSettings } from "./git-settings.js";
import type { IgnoreRules, IgnoreTest } from "./rules.js";

/** Inside a repository, git says what is ignored. */
export class GitRules implements IgnoreRules {
  private constructor(
    private readonly top: string,
    private readonly gitPaths: string[],
    private readonly caller: GitCaller,
  ) {}

  /** Undefined unless the folder is a repository's top and git is installed. */
  static async open(top: string, caller: GitCaller): Promise<GitRules | undefined> {
    if (!existsSync(join(top, ".git"))) return undefined;
    const args = ["rev-parse", "--git-dir", "--git-common-dir", "--git-path", "info/exclude"];
    const gitPaths = await askGit(top, args, caller);
    return gitPaths === undefined ? undefined : new GitRules(top, gitPaths.trimEnd().split("\n"), caller);
  }

  async enter(folder: string): Promise<IgnoreRules> {
    return (await GitRules.open(folder, this.caller)) ?? this;
  }

  /** Whether a pattern excludes the path, tracked or not. */
  async excludes(path: string): Promise<boolean> {
    return Boolean(await this.#ask(["check-ignore", "--no-index", "--", `./${this.#route(path)}`]));
  }

  async ignores(path: string): Promise<boolean> {
    return (await this.excludes(path)) && !(await this.#list(path, ["--cached"]));
  }

  /** git lists what it does not ignore, so a file that it says nothing about is left out. */
  async prepareWalk(folder: string): Promise<IgnoreTest> {
    const listing = await this.#list(folder, ["--cached", "--others", "--exclude-standard"]);
    const visible = new Set<string>();
    // On macOS git and the disk may spell an accent differently.
    for (const file of listing.normalize().split("\0")) {
      let route = file;
      while (route && !visible.has(route)) {
        visible.add(route);
        route = route.slice(0, Math.max(0, route.lastIndexOf("/")));
      }
    }
    return (path) => !visible.has(this.#route(path).normalize());
  }

  async listSources(): Promise<string[]> {
    const { sources } = await readGitSettings(this.top, this.caller);
    return [...sources, ...this.gitPaths.map((path) => resolveRealPath(resolve(this.top, path)))];
  }

  #route(path: string): string {
    return withSlashes(relative(this.top, path));
  }

  #list(path: string, kinds: string[]): Promise<string> {
    return this.#ask(["--literal-pathspecs", "ls-files", "-z", ...kinds, "--", this.#route(path) || "."]);
  }

  async #ask(args: string[]): Promise<string> {
    const answer = await askGit(this.top, args, this.caller);
    if (answer === undefined) throw new Error(`The repository ${this.top} is gone.`);
    return answer;
  }
}
