import { statSync } from "node:fs";
import { resolve } from "node:path";
import { UsageError } from "../../base/errors.js";
import { expandHome } from "../../base/home.js";
import type { Host } from "../../base/host.js";
import { counted, grouped } from "../../base/text.js";
import { checked, documentOf } from "../../config/check.js";
import { loadConfig } from "../../config/config.js";
import { createMasker } from "../../privacy/secrets.js";
import { isInsideSeat } from "../../process/environment.js";
import { notInstalled } from "../../seats/cli/not-installed.js";
import { findSeatProgram } from "../../seats/launch/program.js";
import {
  type GivenSettings,
  type ThreadSettings,
  type ThreadView,
  tagsSchema,
  threadNameSchema,
  threadSettingsSchema,
} from "../../seats/session/thread.js";
import {
  checkAbilities,
  chooseBackend,
  loadThreadBackend,
  resolveEndpoint,
  resolveModel,
  type ThreadBackend,
} from "../choice.js";
import { askOwner } from "../connection.js";
import type { Delivery } from "../protocol.js";
import { findThread, findThreads, type ThreadReference } from "../state/lookup.js";
import { threadStatus } from "./reading.js";

export type { Delivery };

const MAX_PROMPT_CHARS = 8_000_000;

export interface StartOptions {
  name: string;
  prompt?: string | undefined;
  cwd?: string | undefined;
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

export interface SendOptions {
  settings?: GivenSettings | undefined;
  /** What to do while a turn is running. On an idle thread, each of these starts a turn. */
  ifBusy?: "refuse" | "queue" | "steer" | "interrupt" | undefined;
  /** Refuses unless this is the running turn. */
  turnId?: string | undefined;
  /** The turn fails if one of these paths exists when it begins. */
  barred?: string[] | undefined;
  /** The routine that sends the turn. */
  routine?: string | undefined;
}

export function checkedName(name: string): string {
  return checked(threadNameSchema, documentOf(name, "The thread's name", "bad_usage"));
}

export function checkedTags(tags: string[]): string[] {
  return [...new Set(checked(tagsSchema, documentOf(tags, "The tags", "bad_usage")))];
}

function checkPrompt(prompt: string): void {
  if (!prompt.trim()) throw new UsageError("bad_usage", "The prompt is empty.", "Say what the thread should do.");
  if (prompt.length > MAX_PROMPT_CHARS) {
    const size = counted(prompt.length, "character");
    throw new UsageError(
      "bad_usage",
      `The prompt has ${size}.`,
      `Send at most ${grouped(MAX_PROMPT_CHARS)}; a thread can read files itself.`,
    );
  }
}

function refuseInsideSeat(host: Host): void {
  if (isInsideSeat(host))
    throw new UsageError("refused", "A seat cannot use threads.", "Answer from the message alone.");
}

function checkedSettings(given: GivenSettings, backend: ThreadBackend, host: Host): ThreadSettings {
  const settings = checked(threadSettingsSchema, documentOf(given, "The thread's settings", "bad_usage"));
  checkAbilities(backend, settings);
  return { ...settings, instructions: settings.instructions && createMasker(host.env)(settings.instructions).text };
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

function checkInstalled(backend: ThreadBackend, host: Host): void {
  if (findSeatProgram(backend.definition, host)) return;
  const { message, hint } = notInstalled(backend.definition, host);
  throw new UsageError("not_found", message, hint);
}

/** Makes a thread and, given a prompt, starts its first turn. Whatever is wrong is refused before anything starts. */
export async function startThread(
  options: StartOptions,
  host: Host,
): Promise<{ thread: ThreadView; turn_id?: string | undefined; warnings: string[] }> {
  refuseInsideSeat(host);
  const name = checkedName(options.name);
  if (options.prompt !== undefined) checkPrompt(options.prompt);
  const config = loadConfig(options.config, host);
  const implied = options.endpoint === undefined ? undefined : "codex";
  const { backend, model } = chooseBackend(
    { backend: options.backend ?? implied, model: options.settings?.model },
    config,
    host,
  );
  const thread = {
    name,
    backend: backend.name,
    cwd: checkedFolder(options.cwd ?? ".", host),
    settings: checkedSettings({ ...options.settings, model }, backend, host),
    endpoint: options.endpoint === undefined ? undefined : resolveEndpoint(options.endpoint, backend, host),
    config_path: config.path,
    agent_name: options.agentName,
    routine: options.routine,
    tags: checkedTags(options.tags ?? []),
  };
  if (thread.endpoint === undefined) checkInstalled(backend, host);

  const { thread_id } = await askOwner(host, "create", { thread, reuse_name: options.reuseName });
  const first = options.prompt === undefined ? undefined : await sendToThread(thread_id, options.prompt, {}, host);
  const warnings = first?.warnings ?? [];
  if (findThreads(host).filter(({ record }) => record.name === name).length > 1) {
    warnings.push(`Another thread is called "${name}" too, so call this one by its id, ${thread_id}, or rename it.`);
  }
  if (backend.traits.keepsTools) warnings.push(`${backend.name} is read-only only as far as it asks before it acts.`);
  return { thread: threadStatus(thread_id, host), turn_id: first?.turn_id, warnings };
}

/** Returns as soon as the message has been taken. */
export async function sendToThread(
  reference: ThreadReference,
  prompt: string,
  { settings: given = {}, ifBusy = "refuse", turnId, barred, routine }: SendOptions,
  host: Host,
): Promise<Delivery> {
  refuseInsideSeat(host);
  checkPrompt(prompt);
  const { record } = findThread(host, reference);
  const { backend, config, caller } = loadThreadBackend(record, host);
  const model = given.model === undefined ? undefined : resolveModel(backend, given.model, config);
  const settings = checkedSettings({ ...given, model }, backend, host);
  if (record.seat && ((settings.sandbox ?? "read-only") !== "read-only" || settings.plan)) {
    throw new UsageError(
      "unsupported",
      "A seat's thread stays as isolated as its seat.",
      "Start a new thread for work that needs tools.",
    );
  }
  return askOwner(host, "submit", {
    thread_id: record.id,
    prompt,
    settings,
    if_busy: ifBusy,
    turn_id: turnId,
    caller: { ...caller, barred, routine },
  });
}

/** Lets a queue that outlived its owner run on, with this caller's environment. Otherwise it changes nothing. */
export async function resumeThread(reference: ThreadReference, host: Host): Promise<ThreadView> {
  const { record, queue } = findThread(host, reference);
  if (queue.length > 0) {
    refuseInsideSeat(host);
    await askOwner(host, "resume", { thread_id: record.id, caller: loadThreadBackend(record, host).caller });
  }
  return threadStatus(record.id, host);
}
