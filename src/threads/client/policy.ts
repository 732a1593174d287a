// What a caller may reach that is a model, and whose own sandbox does not hold what it starts here.
import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { UsageError } from "../../base/errors.js";
import { expandHome, findHomeFolder } from "../../base/home.js";
import type { Host } from "../../base/host.js";
import { isWithin, resolveRealPath } from "../../material/paths.js";
import type { ThreadSettings, ThreadView } from "../../seats/session/thread.js";
import { loadThreadBackend, type ThreadBackend } from "../choice.js";
import { findThread } from "../state/lookup.js";

/** In a project that its user trusts, Codex starts what these name, and runs what they allow, outside its sandbox. */
const CODEX_FOLDER_SETTINGS = [".codex/config.toml", ".codex/hooks.json", ".codex/rules"];

function writes({ sandbox = "read-only" }: ThreadSettings): boolean {
  return sandbox !== "read-only";
}

/** Nothing outside the root exists, and nothing leads to a write unless `allowWrite`. */
export class CallerPolicy {
  /** `host` comes from `confinedHost`: its working folder is the root. */
  constructor(
    readonly host: Host,
    readonly allowWrite: boolean,
  ) {}

  folder(given = "."): string {
    const root = this.host.cwd;
    const folder = resolveRealPath(resolve(root, expandHome(given, this.host)));
    if (isWithin(root, folder)) return folder;
    const hint = "Give a folder under it, or ask the user to start the server with a wider --root.";
    throw new UsageError("refused", `${given} is outside the root folder ${root}.`, hint);
  }

  /** Desktop hosts may start a server in "/", where a root would confine nothing. */
  get isWholeDisk(): boolean {
    return dirname(this.host.cwd) === this.host.cwd;
  }

  checkSandbox(settings: ThreadSettings): void {
    if (writes(settings)) this.needWrite(`The policy ${settings.sandbox}`, "Use read-only.");
  }

  /** Settings can name programs to run, and the caller may write under the root. */
  checkSettingsFile(path: string | undefined): void {
    if (path === undefined || this.isWholeDisk || this.host.cwd === resolveRealPath(findHomeFolder(this.host))) return;
    if (isWithin(this.host.cwd, path) || this.covers(path))
      this.needWrite(`A thread that would obey ${path}`, "Keep that file outside the root folder.");
  }

  loadBackend(id: string): ReturnType<typeof loadThreadBackend> {
    return loadThreadBackend(findThread(this.host, id).record, this.host);
  }

  covers(folder: string): boolean {
    return isWithin(this.host.cwd, resolveRealPath(folder));
  }

  checkPolicy(backend: ThreadBackend, settings: ThreadSettings, cwd: string): void {
    const { name, traits } = backend;
    this.checkSandbox(settings);
    // Such a program is read-only only as far as it asks before it acts, which its folder's settings can turn off.
    if (traits.protocol === "acp") this.needWrite(`A thread on ${name}`, "Use a model of Codex or Claude Code.");
    const planted = this.barredPaths(backend, cwd).find((path) => existsSync(path));
    if (planted) this.needWrite(`A Codex thread that would obey ${planted}`, "Use the backend claude_code.");
  }

  barredPaths({ traits }: ThreadBackend, cwd: string): string[] {
    return traits.protocol === "codex" && !this.allowWrite ? this.listCodexSettings(resolveRealPath(cwd)) : [];
  }

  /** The caller may have written any that lie under the root. Those in the home folder are the user's own. */
  private listCodexSettings(folder: string): string[] {
    if (folder === resolveRealPath(findHomeFolder(this.host))) return [];
    const here = CODEX_FOLDER_SETTINGS.map((path) => join(folder, path));
    const isTop = folder === this.host.cwd || folder === dirname(folder);
    return isTop ? here : [...here, ...this.listCodexSettings(dirname(folder))];
  }

  checkThread({ id, name, cwd, settings, settings_file, queue }: ThreadView, changes: ThreadSettings = {}): void {
    this.checkSettingsFile(settings_file);
    this.checkPolicy(this.loadBackend(id).backend, changes, cwd);
    if (writes(settings) || queue.some((turn) => writes(turn.settings)))
      this.needWrite(`Directing "${name}", which may write,`, "Start a read-only thread instead.");
  }

  needWrite(what: string, instead: string): void {
    if (this.allowWrite) return;
    throw new UsageError("refused", `${what} needs a server that the user started with --allow-write.`, instead);
  }
}
