import type { Host } from "../base/host.js";
import { clip, grouped, oneLine } from "../base/text.js";
import { type Captured, capture } from "../process/capture.js";
import { findProgram } from "../process/executable.js";
import { badMaterial, SMALLER_DIFF_HINT } from "./collection.js";
import { resolveRealPath } from "./paths.js";

export interface Git {
  /** The working tree's real top folder, where every command runs. */
  top: string;
  /** The command's output; a failure is a UsageError. */
  run(args: string[], input?: string): Promise<string>;
  /** For files' contents, which may be in any encoding. */
  runForBytes(args: string[], input?: string): Promise<Buffer>;
  /** The one line that the command prints, or undefined when it declines. */
  ask(args: string[]): Promise<string | undefined>;
}

const TIMEOUT_MS = 30_000;
const MAX_OUTPUT_BYTES = 128_000_000;

/** The settings that reach even git's plumbing commands, which ignore colours, prefixes and external diffs. */
const SETTINGS = { "core.quotePath": "false", "core.fsmonitor": "false", "diff.suppressBlankEmpty": "false" };
const DISTORTING_VARIABLES = /^GIT_(DIFF_OPTS|EXTERNAL_DIFF|\w+_PATHSPECS|CONFIG_PARAMETERS|TRACE\w*)$/;

function requireOutput({ ok, ending, stdout, stderr }: Captured): string {
  if (ok) return stdout;
  if (ending === "output_limit") {
    const message = `The diff is more than ${grouped(MAX_OUTPUT_BYTES)} bytes.`;
    throw badMaterial(message, SMALLER_DIFF_HINT);
  }
  if (/^fatal: not a git repository/m.test(stderr)) {
    const hint = "Run this in a repository. Outside one, review takes a patch, and consult takes files.";
    throw badMaterial("This folder is not a git repository, so it has no changes to send.", hint);
  }
  const reason = ending === "timeout" ? `no result after ${TIMEOUT_MS / 1000} s` : clip(oneLine(stderr), 400);
  throw badMaterial(`git could not make the diff: ${reason}`, "Try again once git status works in this folder.");
}

/** `confined` is for a caller that can write the repository's config but may not run programs through us. */
export async function openGit(folder: string, host: Host, confined: boolean): Promise<Git> {
  const program = findProgram("git", host);
  if (!program) throw badMaterial("A diff needs git, which is not on PATH.", "Install git, or name files instead.");
  const settings: [string, string][] = Object.entries(SETTINGS);
  const inherited = Object.entries(host.env).filter(([name]) => !DISTORTING_VARIABLES.test(name));
  const git = (cwd: string, args: string[], input = "", encoding?: "latin1"): Promise<Captured> => {
    // Settings go by the environment because `-c` cannot carry a name with "=" in it. They follow the user's own.
    const first = Number(host.env.GIT_CONFIG_COUNT) || 0;
    const env = Object.fromEntries([
      ...inherited,
      ["GIT_CONFIG_COUNT", String(first + settings.length)],
      ...settings.flatMap(([key, value], index) => [
        [`GIT_CONFIG_KEY_${first + index}`, key],
        [`GIT_CONFIG_VALUE_${first + index}`, value],
      ]),
      ["GIT_LITERAL_PATHSPECS", "1"],
      // A partial clone would fetch missing objects, with whatever transport program its config names.
      ...(confined ? [["GIT_ALLOW_PROTOCOL", "none"]] : []),
    ]);
    const launch = { command: program.command, args: [...program.leadingArgs, ...args], cwd, env };
    return capture(launch, { timeoutMs: TIMEOUT_MS, maxBytes: MAX_OUTPUT_BYTES, input, encoding });
  };
  const top = resolveRealPath(requireOutput(await git(folder, ["rev-parse", "--show-toplevel"])).replace(/\r?\n$/, ""));
  if (confined) {
    const config = requireOutput(await git(folder, ["config", "--list", "--show-scope", "--name-only"]));
    for (const [, filter] of config.matchAll(/^(?:local|worktree)\t(filter\.[^\n]*)\.(?:clean|process)$/gm)) {
      settings.push([`${filter}.clean`, ""], [`${filter}.process`, ""], [`${filter}.required`, "false"]);
    }
    // core.worktree can name a folder that belongs to another repository, with another config.
    const gitFolder = async (cwd: string): Promise<string> =>
      requireOutput(await git(cwd, ["rev-parse", "--absolute-git-dir"]));
    if ((await gitFolder(top)) !== (await gitFolder(folder))) {
      throw badMaterial("The repository's working tree is somewhere else.", "Name files instead.");
    }
  }
  return {
    top,
    run: async (args, input) => requireOutput(await git(top, args, input)),
    runForBytes: async (args, input) => Buffer.from(requireOutput(await git(top, args, input, "latin1")), "latin1"),
    ask: async (args) => {
      const { ok, stdout } = await git(top, args);
      return ok ? stdout.trim() : undefined;
    },
  };
}
