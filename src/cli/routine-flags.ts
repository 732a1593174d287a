import { UsageError } from "../base/errors.js";
import type { Host } from "../base/host.js";
import { clip, listed } from "../base/text.js";
import { checked, wrapValue } from "../config/check.js";
import { EmptyChangeError } from "../material/collection.js";
import { addRoutine } from "../routines/manage.js";
import { findNamedConfig } from "../routines/routine-host.js";
import { checkTimeZone, parseInterval } from "../routines/schedule.js";
import type { Routine, TableTask, ThreadTask, Trigger } from "../routines/schema.js";
import { checkNewThread } from "../routines/thread-turn.js";
import { threadSettingsSchema } from "../seats/session/thread.js";
import { threadStatus } from "../threads/client/reading.js";
import type { ConsultFlags } from "./actions/consult.js";
import { parseStoredArgs, TABLES } from "./routine-tables.js";

export interface AddFlags {
  every?: string;
  cron?: string;
  timeZone?: string;
  onFile?: string;
  onWebhook?: boolean;
  secretEnv?: string;
  sender?: string[];
  filter?: string[];
  maxPerDay?: number;
  review?: string | true;
  thread?: string;
  newThread?: boolean;
  backend?: string;
  model?: string;
  instructions?: string;
  sandbox?: string;
  approvals?: string;
  json?: boolean;
}

const DEFAULT_MAX_PER_DAY = 24;
const DEFAULT_TURN_TIMEOUT_S = 14_400;
const NEW_THREAD_FLAGS = ["backend", "model", "instructions", "sandbox", "approvals"] as const;

function refuse(message: string, hint = "See: superbrain routine add --help"): never {
  throw new UsageError("bad_usage", message, hint);
}

function parseTrigger({ every, cron, onFile, onWebhook, secretEnv, sender, filter }: AddFlags): Trigger {
  if ([every, cron, onFile, onWebhook].filter((flag) => flag !== undefined).length !== 1)
    refuse("A routine has one trigger.", "Give one of --every, --cron, --on-file and --on-webhook.");
  if (!onWebhook && (secretEnv !== undefined || sender)) refuse("--secret-env and --sender need --on-webhook.");
  if (secretEnv !== undefined && !/^[A-Z_][A-Z\d_]{0,79}$/.test(secretEnv))
    refuse("--secret-env is not a variable's name.", "Give a name such as HOOK_SECRET, not the secret itself.");
  if (onWebhook) return { type: "webhook", secret_env: secretEnv, senders: sender };
  if (onFile !== undefined) return { type: "file", glob: onFile.trim() || refuse("--on-file is empty.") };
  if (filter) refuse("--filter needs --on-file or --on-webhook.");
  return cron === undefined ? { type: "interval", every_s: parseInterval(every ?? "") } : { type: "cron", cron };
}

function buildThreadTask(prompt: string | undefined, flags: AddFlags, args: string[], host: Host): ThreadTask {
  const allowed = flags.newThread ? ["--timeout", "--effort", "--config"] : ["--timeout"];
  const stray = args.map((arg) => arg.split("=")[0] ?? "").find((flag) => !allowed.includes(flag));
  if (stray) refuse(`${stray} does not apply to a turn on ${flags.newThread ? "a" : "an existing"} thread.`);
  if (!prompt?.trim()) refuse("There is no prompt.", "Say in quotes what the thread should do.");
  const { timeout = DEFAULT_TURN_TIMEOUT_S, effort, config } = parseStoredArgs<ConsultFlags>("consultation", args);
  const turn = { kind: "thread", prompt, timeout_s: timeout } as const;
  if (flags.thread !== undefined) return { ...turn, thread_id: threadStatus(flags.thread, host).id };
  const { backend, model, instructions, sandbox, approvals = "never" } = flags;
  const given = wrapValue({ model, effort, instructions, sandbox, approvals }, "The thread's settings", "bad_usage");
  const task = { ...turn, backend, config, settings: checked(threadSettingsSchema, given) };
  return { ...task, backend: checkNewThread(task, host) };
}

/** A sweep under cron has none of the user's variables, and would seat another table. */
function pinConfig(args: string[], host: Host): string[] {
  const path = findNamedConfig(host);
  return path === undefined || args.some((arg) => arg.startsWith("--config=")) ? args : [...args, `--config=${path}`];
}

function buildTask(prompt: string | undefined, flags: AddFlags, args: string[], host: Host): Routine["task"] {
  const { review, thread, newThread } = flags;
  if ([review, thread, newThread].filter((flag) => flag !== undefined).length > 1)
    refuse("A routine does one thing.", "Give at most one of --review, --thread and --new-thread.");
  const strays = newThread ? [] : NEW_THREAD_FLAGS.filter((flag) => flags[flag] !== undefined);
  if (strays.length > 0) refuse(`Only --new-thread takes ${listed(strays.map((flag) => `--${flag}`))}.`);
  if (thread !== undefined) return buildThreadTask(prompt, flags, args, host);
  if (newThread) return buildThreadTask(prompt, flags, pinConfig(args, host), host);
  const target = review === true ? undefined : review;
  if (target?.includes(" ") && !target.includes("@{"))
    refuse(`"${clip(target, 80)}" was taken as the target for --review.`, "Put the prompt before --review.");
  return { kind: review === undefined ? "consultation" : "review", prompt, target, args: pinConfig(args, host) };
}

/** Plans the task once, so that a mistake shows now and not at night. Material may well appear later. */
async function tryTableTask(name: string, task: TableTask, host: Host): Promise<string[]> {
  try {
    return [...((await TABLES.plan(task, { name }, host)).warnings ?? [])];
  } catch (error) {
    if (error instanceof EmptyChangeError) return [];
    if (!(error instanceof UsageError) || error.code !== "bad_material") throw error;
    return [`It could not run as things stand. ${error.message}\n${error.hint}`];
  }
}

function warnOfRisks(
  { trigger, task, max_per_day }: Pick<Routine, "trigger" | "task" | "max_per_day">,
  host: Host,
): string[] {
  const warnings: string[] = [];
  if (trigger.type === "interval" && trigger.every_s * max_per_day < 86_400)
    warnings.push(`It stops for the day after ${max_per_day} runs. --max-per-day raises that.`);
  if (task.kind !== "thread" || (trigger.type !== "file" && trigger.type !== "webhook")) return warnings;
  const { sandbox = "read-only" } =
    (task.thread_id ? threadStatus(task.thread_id, host).settings : task.settings) ?? {};
  if (sandbox !== "read-only") warnings.push("Whoever writes an event may talk this agent into changing files.");
  return warnings;
}

/** `args` are the options borrowed from consult and review. Returns warnings. */
export async function addFromFlags(
  name: string,
  prompt: string | undefined,
  flags: AddFlags,
  args: string[],
  host: Host,
): Promise<string[]> {
  const trigger = parseTrigger(flags);
  const task = buildTask(prompt, flags, args, host);
  const routine = {
    name,
    cwd: host.cwd,
    trigger,
    filters: flags.filter ?? [],
    task,
    time_zone: checkTimeZone(flags.timeZone),
    max_per_day: flags.maxPerDay ?? DEFAULT_MAX_PER_DAY,
  };
  return [
    ...(task.kind === "thread" ? [] : await tryTableTask(name, task, host)),
    ...warnOfRisks(routine, host),
    ...(await addRoutine(routine, host)),
  ];
}
