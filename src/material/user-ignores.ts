import { join, resolve } from "node:path";
import ignore from "ignore";
import { homeOf } from "../base/home.js";
import type { Host } from "../base/host.js";
import { capture } from "../process/capture.js";
import { findProgram } from "../process/executable.js";
import type { IgnoreRules } from "./ignore-rules.js";
import { realPathOf } from "./paths.js";
import { readTextFile } from "./text-file.js";

const GIT_TIMEOUT_MS = 10_000;
const MAX_FILE_BYTES = 1_000_000;

async function configuredFile(folder: string, host: Host, signal: AbortSignal): Promise<string | undefined> {
  const git = findProgram("git", host);
  if (!git) return undefined;
  const args = [...git.leadingArgs, "config", "--path", "--get", "core.excludesFile"];
  const launch = { command: git.command, args, cwd: folder, env: host.env };
  const { ok, stdout } = await capture(launch, { timeoutMs: GIT_TIMEOUT_MS, signal });
  return ok ? resolve(folder, stdout.trim()) : undefined;
}

/** What the user has git ignore in every repository, which is where many keep `.env` and private notes out. */
export async function userIgnores(folder: string, host: Host, signal: AbortSignal): Promise<IgnoreRules> {
  const usual = join(host.env.XDG_CONFIG_HOME || join(homeOf(host), ".config"), "git", "ignore");
  const file = await readTextFile((await configuredFile(folder, host, signal)) ?? usual, MAX_FILE_BYTES);
  if (file.kind !== "text") return [];
  const patterns = ignore({ ignorecase: host.platform !== "linux", allowRelativePaths: true }).add(file.text);
  return [{ folder: realPathOf(folder), patterns }];
}
