import { UsageError } from "../../base/errors.js";
import { currentHost } from "../../base/host.js";
import { textFromStdin } from "../../consult/request.js";
import { namesStdin } from "../../material/read/line-range.js";
import { describeWorktree } from "../../material/worktree-report.js";
import { isActive, type ListedThread, type ThreadView } from "../../seats/session/thread.js";
import type { Attachments } from "../../threads/client/attachments.js";
import { TEXT_CHARS } from "../../threads/client/compact.js";
import { waitForThread } from "../../threads/client/control.js";
import { chooseHandle, threadStatus } from "../../threads/client/reading.js";
import { reportWorktree } from "../../threads/client/removal.js";
import { errorLines, pendingLines, truncationLines } from "../../threads/client/render.js";
import { pickSettings, type SettingOptions } from "../../threads/client/settings.js";
import { startThread } from "../../threads/client/start.js";
import { type Delivery, type SendOptions, sendToThread } from "../../threads/client/turns.js";
import { findNamedSession, steerSession } from "../../threads/terminal/sessions.js";
import { EXIT } from "../exit-codes.js";
import { tell } from "../print.js";
import { stopOnSignals } from "../signals.js";
import type { OutputFlags } from "./thread-read.js";
import { report, shown } from "./thread-read.js";

export interface ThreadWaitFlags extends OutputFlags {
  timeout?: number;
}

export interface TurnFlags extends OutputFlags, SettingOptions {
  file?: string[];
  interrupt?: boolean;
  wait?: boolean;
}

export interface StartFlags extends TurnFlags {
  backend?: string;
  cwd?: string;
  endpoint?: string;
  config?: string;
  tag?: string[];
  prompt?: string;
  worktree?: boolean;
  fork?: string;
  cliArg?: string[];
  settingsFile?: string;
}

async function readPrompt(prompt: string): Promise<string> {
  return prompt === "-" ? textFromStdin(process.stdin) : prompt;
}

function chooseAttachments(prompt: string | undefined, { file: files }: TurnFlags): Attachments {
  if (!files?.some(namesStdin)) return { files };
  if (prompt !== "-") return { files, stdin: process.stdin };
  throw new UsageError(
    "bad_usage",
    "The prompt and a file cannot both come from stdin.",
    "Write the prompt in quotes.",
  );
}

function chooseExitCode({ status, queue }: ListedThread): number {
  if (isActive(status)) return EXIT.stillRunning;
  return (status === "completed" || status === "idle") && queue.length === 0 ? EXIT.ok : EXIT.failed;
}

/** The answer alone goes to stdout, so that it can be piped. */
export async function wait(name: string, flags: ThreadWaitFlags): Promise<void> {
  const interruption = stopOnSignals();
  const waited = await waitForThread(name, { timeoutS: flags.timeout, signal: interruption.signal }, currentHost());
  const thread = shown(waited.thread, flags, TEXT_CHARS.awaited);
  const { turn, status } = thread;
  const worktree = thread.worktree && (await reportWorktree(thread.id, currentHost()));
  report(flags, { ...thread, worktree }, turn?.status === "completed" ? [turn.text] : []);
  if (status !== "completed") tell(`${thread.name}: ${status}`);
  const notes = turn ? [...errorLines(turn), ...truncationLines(thread, turn)] : [];
  for (const line of [...notes, ...(worktree ? describeWorktree(worktree) : []), ...pendingLines(thread)]) tell(line);
  process.exitCode = interruption.exitCode() ?? chooseExitCode(thread);
}

/** With --wait the answer is the result, and the receipt only progress. */
async function acknowledge(
  thread: ThreadView,
  receipt: Partial<Delivery>,
  said: string,
  flags: TurnFlags,
): Promise<void> {
  const { thread_id, ...facts } = receipt;
  for (const warning of facts.warnings ?? []) tell(`warning: ${warning}`);
  if (!flags.wait) return report(flags, { ...shown(thread, flags, TEXT_CHARS.listed), ...facts }, [said]);
  tell(said);
  await wait(thread.id, { ...flags, full: true });
}

export async function start(name: string | undefined, typed: string | undefined, flags: StartFlags): Promise<void> {
  if (typed !== undefined && flags.prompt !== undefined) {
    throw new UsageError("bad_usage", "There are two prompts.", "Leave out --prompt, or the one after the name.");
  }
  const { backend, cwd, endpoint, config, tag: tags, worktree, fork, cliArg: cliArgs, settingsFile } = flags;
  const given = typed ?? flags.prompt;
  const attachments = chooseAttachments(given, flags);
  const prompt = given === undefined ? undefined : await readPrompt(given);
  const setup = { backend, cwd, endpoint, config, tags, worktree, fork, cliArgs, settingsFile };
  const options = { name, prompt, ...attachments, ...setup, settings: pickSettings(flags) };
  const { thread, ...receipt } = await startThread(options, currentHost());
  const handle = chooseHandle(thread, currentHost());
  const next = prompt === undefined ? `send ${handle} "prompt"` : `wait ${handle}`;
  const place = thread.worktree ? `, in ${thread.worktree.path}` : "";
  const said = `Started ${thread.name} on ${thread.backend}, ${thread.settings.sandbox}${place}.`;
  await acknowledge(thread, receipt, flags.wait ? said : `${said} Next: superbrain thread ${next}`, flags);
}

async function sendToSession(session: ListedThread, typed: string, flags: TurnFlags): Promise<void> {
  if (flags.wait) {
    const hint = `Leave out --wait, and look later with: superbrain thread read ${session.id}`;
    throw new UsageError("unsupported", "A session's inbox gives no answer to wait for.", hint);
  }
  const attachments = chooseAttachments(typed, flags);
  const receipt = await steerSession(
    session,
    await readPrompt(typed),
    { ...attachments, interrupt: flags.interrupt },
    currentHost(),
  );
  for (const warning of receipt.warnings) tell(`warning: ${warning}`);
  report(flags, { ...shown(session, flags, TEXT_CHARS.listed), ...receipt }, [
    `Sent to the inbox of ${session.name}, but not confirmed. To check: superbrain thread read ${session.id}`,
  ]);
}

export async function send(
  name: string,
  prompt: string,
  ifBusy: SendOptions["ifBusy"],
  flags: TurnFlags,
): Promise<void> {
  const host = currentHost();
  const session = findNamedSession(name, host);
  if (session && (ifBusy === "steer" || ifBusy === "interrupt")) return sendToSession(session, prompt, flags);
  if (session) {
    const hint = `Go on with a copy of it: superbrain thread start NAME "prompt" --fork ${session.id}`;
    throw new UsageError("unsupported", `"${session.name}" is a session from a terminal, not a thread.`, hint);
  }
  const options = { ifBusy, settings: pickSettings(flags), ...chooseAttachments(prompt, flags) };
  const receipt = await sendToThread(name, await readPrompt(prompt), options, host);
  const thread = threadStatus(receipt.thread_id, host);
  const said = {
    started: `Started turn ${receipt.turn_id} of ${thread.name}${ifBusy === "refuse" ? "" : ", which had none running"}.`,
    queued: `Queued ${receipt.item?.id} for ${thread.name}, at position ${receipt.position}.`,
    steered: `Steered turn ${receipt.turn_id} of ${thread.name}.`,
  }[receipt.delivery];
  await acknowledge(thread, receipt, said, flags);
}
