import { statSync } from "node:fs";
import { resolve } from "node:path";
import { UsageError } from "../../base/errors.js";
import { expandHome } from "../../base/home.js";
import type { Host } from "../../base/host.js";
import { type Config, loadConfig } from "../../config/config.js";
import { createWorktree } from "../../material/worktree.js";
import { removeUnchangedWorktree } from "../../material/worktree-report.js";
import { createMasker } from "../../privacy/secrets.js";
import { notInstalled } from "../../seats/cli/not-installed.js";
import { findSeatProgram } from "../../seats/launch/program.js";
import { deriveTitle, type GivenSettings, type ListedThread, type ThreadView } from "../../seats/session/thread.js";
import { chooseBackend, type ExtraModels, resolveEndpoint, type ThreadBackend, withExtraModels } from "../choice.js";
import { askOwner } from "../connection.js";
import { checkProgramSetup, type ProgramSetup } from "../program-setup.js";
import type { ParamsOf } from "../protocol.js";
import { findThreads } from "../state/lookup.js";
import { lookUpSession, refuseUnknownSession } from "../terminal/sessions.js";
import { type Attachments, attachFiles } from "./attachments.js";
import { checkedName, checkedSettings, checkedTags, checkPrompt, refuseInsideSeat } from "./checks.js";
import { threadStatus } from "./reading.js";
import { sendToThread } from "./turns.js";

type NewThread = ParamsOf<"create">["thread"];

export interface StartOptions extends Attachments, ProgramSetup, ExtraModels {
  /** By default, the start of the prompt. */
  name?: string | undefined;
  prompt?: string | undefined;
  cwd?: string | undefined;
  /** Works in a new git worktree of that folder's repository, on a new branch. */
  worktree?: boolean | undefined;
  /** Begins as a copy of this session from a terminal, by default in the session's folder. */
  fork?: string | undefined;
  backend?: string | undefined;
  /** A running `codex app-server` to use, in place of starting one. */
  endpoint?: string | undefined;
  config?: string | undefined;
  settings?: GivenSettings | undefined;
  agentName?: string | undefined;
  /** The routine that makes the thread. */
  routine?: string | undefined;
  tags?: string[] | undefined;
  /** Allows a name that another thread of this folder and backend has; it must then be called by its id. */
  reuseName?: boolean | undefined;
}

export interface StartedThread {
  thread: ThreadView;
  turn_id?: string | undefined;
  warnings: string[];
}

function checkedFolder(given: string, host: Host): string {
  const folder = resolve(host.cwd, expandHome(given, host));
  try {
    if (statSync(folder).isDirectory()) return folder;
  } catch {
    // Refused below, like a file.
  }
  throw new UsageError("bad_usage", `${folder} is not a folder.`, "Give an existing folder for the thread to work in.");
}

export function checkInstalled(backend: ThreadBackend, host: Host): void {
  if (findSeatProgram(backend.definition, host)) return;
  const { message, hint } = notInstalled(backend.definition, host);
  throw new UsageError("not_found", message, hint);
}

function chooseName({ name, prompt, files = [] }: StartOptions, host: Host): string {
  if (prompt !== undefined) checkPrompt(prompt);
  else if (files.length > 0) throw new UsageError("bad_usage", "Files need a prompt.", "Say what to do with them.");
  if (name !== undefined) return checkedName(name);
  if (prompt === undefined) throw new UsageError("bad_usage", "The thread has no name.", "Give a name, or --prompt.");
  const title = deriveTitle(createMasker(host.env)(prompt).text);
  return checkedName(title.replace(/\p{C}/gu, "").replace(/^[-\s]+/, ""));
}

function findForkedSession({ fork, backend }: StartOptions, host: Host): ListedThread | undefined {
  if (fork === undefined) return undefined;
  const session = lookUpSession(fork, host) ?? refuseUnknownSession(fork);
  if ((backend ?? session.backend) === session.backend) return session;
  const message = `${session.backend} holds that session, and ${backend} cannot go on with it.`;
  throw new UsageError("unsupported", message, "Leave the backend out.");
}

async function planThread(
  options: StartOptions,
  config: Config,
  host: Host,
): Promise<{ thread: NewThread; backend: ThreadBackend }> {
  const name = chooseName(options, host);
  const session = findForkedSession(options, host);
  const implied = session?.backend ?? (options.endpoint === undefined ? undefined : "codex");
  const asked = { backend: options.backend ?? implied, model: options.settings?.model };
  const { backend, model } = chooseBackend(asked, withExtraModels(config, options.models), host);
  const thread = {
    name,
    backend: backend.name,
    cwd: checkedFolder(options.cwd ?? session?.cwd ?? ".", host),
    settings: checkedSettings({ ...options.settings, model }, backend, host),
    endpoint: options.endpoint === undefined ? undefined : resolveEndpoint(options.endpoint, backend, host),
    config_path: config.path,
    agent_name: options.agentName,
    routine: options.routine,
    tags: checkedTags(options.tags ?? []),
    forked_from: session?.id,
    ...(await checkProgramSetup(backend, options, host)),
  };
  if (thread.endpoint === undefined) checkInstalled(backend, host);
  return { thread, backend };
}

async function createThread(thread: NewThread, options: StartOptions, host: Host): Promise<[string, string[]]> {
  const made = options.worktree ? await createWorktree(thread.cwd, thread.name, host) : undefined;
  const isExtended = made ?? thread.forked_from ?? thread.cli_args ?? thread.settings_file;
  try {
    const { thread_id } = await askOwner(host, isExtended ? "create_extended" : "create", {
      thread: { ...thread, cwd: made?.cwd ?? thread.cwd, worktree: made?.worktree },
      reuse_name: options.reuseName ?? options.name === undefined,
    });
    return [thread_id, made?.warnings ?? []];
  } catch (error) {
    if (made) await removeUnchangedWorktree(made.worktree, host);
    throw error;
  }
}

/** Makes a thread and, given a prompt, starts its first turn. Whatever is wrong is refused before anything starts. */
export async function startThread(options: StartOptions, host: Host): Promise<StartedThread> {
  refuseInsideSeat(host);
  const config = loadConfig(options.config, host);
  const { thread, backend } = await planThread(options, config, host);
  const message = options.prompt === undefined ? undefined : await attachFiles(options.prompt, options, host);
  const [id, warnings] = await createThread(thread, options, host);
  const first = message && (await sendToThread(id, message.prompt, {}, host));
  if (config.ignored) warnings.push(config.ignored);
  warnings.push(...(message?.warnings ?? []), ...(first?.warnings ?? []));
  if (findThreads(host).filter(({ record }) => record.name === thread.name).length > 1) {
    warnings.push(`Another thread is called "${thread.name}" too, so call this one by its id, ${id}, or rename it.`);
  }
  if (backend.traits.keepsTools) warnings.push(`${backend.name} is read-only only as far as it asks before it acts.`);
  return { thread: threadStatus(id, host), turn_id: first?.turn_id, warnings };
}
