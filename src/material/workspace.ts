import { chmodSync, mkdirSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { grouped } from "../base/text.js";
import type { MaskOptions } from "../privacy/secrets.js";
import type { GitCaller } from "./ignore/git-command.js";
import { type IgnoreRules, openIgnoreRules } from "./ignore/rules.js";
import { isWithin, resolveRealPath, withSlashes } from "./paths.js";
import { BASELINE_COPY, WITHHELD } from "./scope.js";
import { readTextFile, type TextContent } from "./text-file.js";

const MAX_FILE_BYTES = 5_000_000;

export interface WorkspaceRules {
  /** Nothing outside the folder, in .git, or ignored by git can be reached. */
  confined: boolean;
  /** Files and folders that cannot be reached even inside it. */
  forbidden?: readonly string[] | undefined;
  /** For asking git what is ignored. Without it, only the ignore files in the folder and its parents count. */
  git?: GitCaller | undefined;
  baselineSha256?: string | undefined;
  mask(text: string, options: MaskOptions): string;
}

interface Descent {
  isLeftOut: boolean;
  innermost: IgnoreRules;
  passed: Set<IgnoreRules>;
}

/** A file as models and events name it: from the workspace, if it is inside. */
export function nameWithinWorkspace(workspace: string, file: string): string {
  const path = resolve(workspace, file);
  return withSlashes(isWithin(workspace, path) ? relative(workspace, path) || "." : path);
}

/** The one way from a model's file names to the disk. Its errors are written for the model. */
export class Workspace {
  readonly root: string;
  private readonly forbidden: string[];

  constructor(
    folder: string,
    private readonly rules: WorkspaceRules,
  ) {
    this.root = resolveRealPath(folder);
    this.forbidden = (rules.forbidden ?? []).map(resolveRealPath);
  }

  nameOf(path: string): string {
    return nameWithinWorkspace(this.root, path);
  }

  isForbidden(path: string): boolean {
    return this.forbidden.some((place) => isWithin(place, path));
  }

  /** The real path behind a name, which need not exist, if the rules let it be reached. */
  async locate(name: string): Promise<string> {
    const path = resolveRealPath(resolve(this.root, name));
    if (this.rules.confined && !isWithin(this.root, path)) throw new Error(`${name} is outside the workspace.`);
    if (this.isForbidden(path)) throw new Error(`${name} ${WITHHELD}.`);
    if (this.rules.confined && (await this.descend(path)).isLeftOut) {
      throw new Error(`${name} is ignored by git or inside .git, and such files are left out.`);
    }
    return path;
  }

  /** Unmasked, so only for a tool that writes the text back. */
  async load(path: string): Promise<TextContent> {
    const content = await readTextFile(path, MAX_FILE_BYTES);
    const name = this.nameOf(path);
    if (content.kind === "unreadable") throw new Error(`${name} ${content.why}.`);
    if (content.kind !== "text") {
      throw new Error(
        `${name} is ${content.kind === "binary" ? "binary" : "too large"} (${grouped(content.bytes)} bytes).`,
      );
    }
    if (content.sha256 === this.rules.baselineSha256) throw new Error(`${name} ${BASELINE_COPY}.`);
    return content;
  }

  /** Masked whole, before any part is picked or searched, so that no secret can be read in pieces or guessed. */
  async lines(path: string): Promise<string[]> {
    const text = this.rules.mask((await this.load(path)).text, { path });
    return text === "" ? [] : text.replace(/\r?\n$/, "").split(/\r?\n/);
  }

  /** A rename never leaves half a file, and never writes through a dangling or hard link. */
  async save(path: string, text: string): Promise<"add" | "update"> {
    const name = this.nameOf(path);
    if (this.rules.confined && (await this.decidesWhatIsIgnored(path))) {
      throw new Error(`${name} decides which files you may reach, so only the user can change it.`);
    }
    const before = statSync(path, { throwIfNoEntry: false });
    if (before && !before.isFile()) throw new Error(`${name} is not a regular file.`);
    mkdirSync(dirname(path), { recursive: true });
    const draft = join(dirname(path), `.superbrain-${crypto.randomUUID()}.tmp`);
    try {
      writeFileSync(draft, text, { flag: "wx", mode: before?.mode });
      if (before) chmodSync(draft, before.mode);
      renameSync(draft, path);
    } finally {
      rmSync(draft, { force: true });
    }
    return before ? "update" : "add";
  }

  /** The rules for a walk that begins in a folder which `locate` returned. */
  async openRules(folder: string): Promise<IgnoreRules> {
    if (!this.rules.confined) return openIgnoreRules(folder, this.rules.git, this.root);
    return (await this.descend(folder)).innermost;
  }

  private async decidesWhatIsIgnored(path: string): Promise<boolean> {
    if (basename(path).toLowerCase() === ".gitignore") return true;
    const { passed } = await this.descend(path);
    const sources = await Promise.all([...passed].map((rules) => rules.listSources()));
    // A file that does not exist yet has no real spelling, and many disks disregard case.
    return sources.flat().some((source) => isWithin(source.toLowerCase(), path.toLowerCase()));
  }

  /** Follows a path down from the root, since any folder on the way may be ignored or a repository of its own. */
  private async descend(path: string): Promise<Descent> {
    let innermost = await openIgnoreRules(this.root, this.rules.git);
    const passed = new Set([innermost]);
    let step = this.root;
    for (const name of relative(this.root, path).split(sep).filter(Boolean)) {
      step = join(step, name);
      const isFolder = step !== path || Boolean(statSync(path, { throwIfNoEntry: false })?.isDirectory());
      if (name.toLowerCase() === ".git" || (await innermost.ignores(step, isFolder))) {
        return { isLeftOut: true, innermost, passed };
      }
      if (isFolder) innermost = await innermost.enter(step);
      passed.add(innermost);
    }
    return { isLeftOut: false, innermost, passed };
  }
}
