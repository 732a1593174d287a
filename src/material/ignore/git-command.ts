import { join } from "node:path";
import { UsageError } from "../../base/errors.js";
import type { Host } from "../../base/host.js";
import { clip, oneLine } from "../../base/text.js";
import { findProgram } from "../../process/executable.js";

export interface GitCaller {
  host: Host;
  signal?: AbortSignal | undefined;
}

const TIMEOUT_MS = 30_000;
const MAX_OUTPUT_BYTES = 128_000_000;
/** In a git hook these describe another repository, or they change how a path is read. */
const DISTORTING_VARIABLES = /^GIT_(CONFIG|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|\w+_PATHSPECS|TRACE\w*)$/;

/**
 * Runs a command that only reads, for the repository whose top is `top`. Undefined when there is no git or no such
 * repository. Any other failure is an error, since going on without git's answer could send private files.
 */
export async function askGit(top: string, args: string[], { host, signal }: GitCaller): Promise<string | undefined> {
  const git = findProgram("git", host);
  if (!git) return undefined;
  // Left to search, git would take any folder with files named HEAD and config for a repository, and an agent can
  // write those. A file system monitor and a partial clone's transport are programs that the config names.
  const options = [`--git-dir=${join(top, ".git")}`, `--work-tree=${top}`, "-c", "core.fsmonitor="];
  const inherited = Object.entries(host.env).filter(([name]) => !DISTORTING_VARIABLES.test(name));
  const env = { ...Object.fromEntries(inherited), GIT_ALLOW_PROTOCOL: "none", LC_ALL: "C" };
  const { capture } = await import("../../process/capture.js");
  const { ok, ending, stdout, stderr } = await capture(
    { command: git.command, args: [...git.leadingArgs, ...options, ...args], cwd: top, env },
    { timeoutMs: TIMEOUT_MS, maxBytes: MAX_OUTPUT_BYTES, signal },
  );
  signal?.throwIfAborted();
  const answeredNo = args[0] === "check-ignore" && typeof ending === "object" && ending.code === 1;
  if (ok || answeredNo) return stdout;
  if (/^fatal: (not a git repository|invalid gitfile)/m.test(stderr)) return undefined;
  const reason = ending === "timeout" ? `no answer after ${TIMEOUT_MS / 1000} s` : clip(oneLine(stderr), 400);
  throw new UsageError(
    "bad_material",
    `git could not say which files are ignored in ${top}: ${reason || "it failed with no message"}`,
    "Check that git status works there, or name the files one by one.",
  );
}
