import { currentHost } from "../../base/host.js";
import { clip, counted, oneLine } from "../../base/text.js";
import { textFromStdin } from "../../consult/request.js";
import { type GivenSettings, isActive, type ThreadView } from "../../seats/session/thread.js";
import { TEXT_CHARS } from "../../threads/client/compact.js";
import { cancelTurn, shutDownThreads, unqueueTurn, waitForThread } from "../../threads/client/control.js";
import { labelThread } from "../../threads/client/labels.js";
import { chooseHandle, threadStatus } from "../../threads/client/reading.js";
import { errorLines, pendingLines, truncationLines } from "../../threads/client/render.js";
import { answerInWords } from "../../threads/client/replies.js";
import { type Delivery, type SendOptions, sendToThread, startThread } from "../../threads/client/turns.js";
import { EXIT } from "../exit-codes.js";
import { tell } from "../print.js";
import { stopOnSignals } from "../signals.js";
import type { OutputFlags } from "./thread-read.js";
import { report, shown } from "./thread-read.js";

export interface ThreadWaitFlags extends OutputFlags {
  timeout?: number;
}

export interface TurnFlags extends OutputFlags {
  model?: string;
  effort?: string;
  instructions?: string;
  sandbox?: GivenSettings["sandbox"];
  approvals?: GivenSettings["approvals"];
  plan?: boolean;
  requestTimeout?: number;
  interrupt?: boolean;
  wait?: boolean;
}

export interface StartFlags extends TurnFlags {
  backend?: string;
  cwd?: string;
  endpoint?: string;
  config?: string;
  tag?: string[];
}

function parseSettings({
  model,
  effort,
  instructions,
  sandbox,
  approvals,
  plan,
  requestTimeout,
}: TurnFlags): GivenSettings {
  return { model, effort, instructions, sandbox, approvals, plan, request_timeout_s: requestTimeout };
}

async function readPrompt(prompt: string): Promise<string> {
  return prompt === "-" ? textFromStdin(process.stdin) : prompt;
}

function chooseExitCode({ status, queue }: ThreadView): number {
  if (isActive(status)) return EXIT.stillRunning;
  return (status === "completed" || status === "idle") && queue.length === 0 ? EXIT.ok : EXIT.failed;
}

/** The answer alone goes to stdout, so that it can be piped. */
export async function wait(name: string, flags: ThreadWaitFlags): Promise<void> {
  const interruption = stopOnSignals();
  const waited = await waitForThread(name, { timeoutS: flags.timeout, signal: interruption.signal }, currentHost());
  const thread = shown(waited.thread, flags, TEXT_CHARS.awaited);
  const { turn, status } = thread;
  report(flags, thread, turn?.status === "completed" ? [turn.text] : []);
  if (status !== "completed") tell(`${thread.name}: ${status}`);
  const notes = turn ? [...errorLines(turn), ...truncationLines(thread, turn)] : [];
  for (const line of [...notes, ...pendingLines(thread)]) tell(line);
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

export async function start(name: string, given: string | undefined, flags: StartFlags): Promise<void> {
  const { backend, cwd, endpoint, config, tag: tags } = flags;
  const prompt = given === undefined ? undefined : await readPrompt(given);
  const options = { name, prompt, backend, cwd, endpoint, config, tags, settings: parseSettings(flags) };
  const { thread, ...receipt } = await startThread(options, currentHost());
  const handle = chooseHandle(thread, currentHost());
  const next = prompt === undefined ? `send ${handle} "prompt"` : `wait ${handle}`;
  const said = `Started ${thread.name} on ${thread.backend}, ${thread.settings.sandbox}.`;
  await acknowledge(thread, receipt, flags.wait ? said : `${said} Next: superbrain thread ${next}`, flags);
}

export async function send(
  name: string,
  prompt: string,
  ifBusy: SendOptions["ifBusy"],
  flags: TurnFlags,
): Promise<void> {
  const host = currentHost();
  const receipt = await sendToThread(name, await readPrompt(prompt), { ifBusy, settings: parseSettings(flags) }, host);
  const thread = threadStatus(receipt.thread_id, host);
  const said = {
    started: `Started turn ${receipt.turn_id} of ${thread.name}${ifBusy === "refuse" ? "" : ", which had none running"}.`,
    queued: `Queued ${receipt.item?.id} for ${thread.name}, at position ${receipt.position}.`,
    steered: `Steered turn ${receipt.turn_id} of ${thread.name}.`,
  }[receipt.delivery];
  await acknowledge(thread, receipt, said, flags);
}

export async function unqueue(name: string, item: string, flags: OutputFlags): Promise<void> {
  const removed = await unqueueTurn(name, /^\d+$/.test(item) ? Number(item) : item, currentHost());
  report(flags, removed, [`Removed ${removed.item.id}: ${clip(oneLine(removed.item.prompt), 80)}`]);
}

export async function cancel(name: string, flags: OutputFlags): Promise<void> {
  const { thread_id, turn_id } = await cancelTurn(name, {}, currentHost());
  const thread = shown(threadStatus(thread_id, currentHost()), flags, TEXT_CHARS.listed);
  const next = thread.turn?.id === turn_id ? "" : " The next queued turn has started.";
  report(flags, { ...thread, turn_id }, [`Cancelled turn ${turn_id} of ${thread.name}.${next}`]);
}

export async function answer(target: string, words: string[], flags: OutputFlags): Promise<void> {
  const { request, reply } = await answerInWords(target, words, currentHost());
  const verb =
    "answers" in reply
      ? "Answered"
      : { accept: "Accepted", decline: "Declined", cancel: "Cancelled the turn at" }[reply.decision];
  report(flags, { request, reply }, [`${verb}: ${oneLine(request.summary)}`]);
}

export async function rename(name: string, newName: string, flags: OutputFlags): Promise<void> {
  const { thread, previous_name } = await labelThread(name, { name: newName }, currentHost());
  report(flags, { ...shown(thread, flags, TEXT_CHARS.listed), previous_name }, [
    `Renamed ${previous_name} to ${thread.name}.`,
  ]);
}

export async function shutdown(flags: OutputFlags): Promise<void> {
  const outcome = await shutDownThreads(currentHost());
  const said = `Shut down, cancelling ${counted(outcome.cancelled, "turn")}. Threads and their queues are kept.`;
  report(flags, outcome, [outcome.stopped ? said : "The thread owner is not running."]);
}
