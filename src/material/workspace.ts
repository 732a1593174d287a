import { chmodSync, mkdirSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { grouped } from "../base/text.js";
import type { MaskOptions } from "../privacy/secrets.js";
import { type IgnoreRules, isIgnored, rulesAt, rulesInside } from "./ignore-rules.js";
import { isWithin, realPathOf, withSlashes } from "./paths.js";
import { BASELINE_COPY, WITHHELD } from "./scope.js";
import { type Content, readTextFile } from "./text-file.js";

const MAX_FILE_BYTES = 5_000_000;

export interface WorkspaceRules {
  /** Nothing outside the folder, in .git, or ignored by git can be reached. */
  confined: boolean;
  /** Files and folders that cannot be reached even inside it. */
  forbidden?: readonly string[] | undefined;
  /** What is ignored besides the folder's own rules, which cannot take it back. */
  ignored?: IgnoreRules | undefined;
  baselineSha256?: string | undefined;
  mask(text: string, options: MaskOptions): string;
}

export type TextContent = Extract<Content, { kind: "text" }>;

/** A file as models and events name it: from the workspace, if it is inside. */
export function nameIn(workspace: string, file: string): string {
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
    this.root = realPathOf(folder);
    this.forbidden = (rules.forbidden ?? []).map(realPathOf);
  }

  nameOf(path: string): string {
    return nameIn(this.root, path);
  }

  /** What a walk must pass over, besides what the folder's own rules ignore. */
  hides(path: string, isFolder: boolean): boolean {
    return this.isForbidden(path) || isIgnored(this.rules.ignored ?? [], path, isFolder);
  }

  private isForbidden(path: string): boolean {
    return this.forbidden.some((place) => isWithin(place, path));
  }

  /** The real path behind a name, which need not exist, if the rules let it be reached. */
  async locate(name: string): Promise<string> {
    const path = realPathOf(resolve(this.root, name));
    if (this.rules.confined && !isWithin(this.root, path)) throw new Error(`${name} is outside the workspace.`);
    if (this.isForbidden(path)) throw new Error(`${name} ${WITHHELD}.`);
    if (this.rules.confined && (await this.isLeftOut(path))) {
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
  save(path: string, text: string): "add" | "update" {
    const name = this.nameOf(path);
    if (this.rules.confined && basename(path).toLowerCase() === ".gitignore") {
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

  private async isLeftOut(path: string): Promise<boolean> {
    let rules = await rulesAt(this.root);
    let step = this.root;
    for (const name of relative(this.root, path).split(sep).filter(Boolean)) {
      step = join(step, name);
      const isFolder = step !== path || Boolean(statSync(path, { throwIfNoEntry: false })?.isDirectory());
      if (name.toLowerCase() === ".git" || isIgnored(rules, step, isFolder) || this.hides(step, isFolder)) return true;
      if (isFolder) rules = await rulesInside(rules, step);
    }
    return false;
  }
}
