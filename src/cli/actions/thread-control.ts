import { currentHost } from "../../base/host.js";
import { clip, counted, oneLine } from "../../base/text.js";
import { describeWorktree } from "../../material/worktree-report.js";
import { TEXT_CHARS } from "../../threads/client/compact.js";
import { cancelTurn, shutDownThreads, unqueueTurn } from "../../threads/client/control.js";
import { labelThread } from "../../threads/client/labels.js";
import { threadStatus } from "../../threads/client/reading.js";
import { removeThread } from "../../threads/client/removal.js";
import { answerInWords } from "../../threads/client/replies.js";
import { type OutputFlags, report, shown } from "./thread-read.js";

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

export async function remove(name: string, flags: OutputFlags & { force?: boolean }): Promise<void> {
  const removed = await removeThread(name, flags, currentHost());
  const { worktree } = removed;
  const kept = worktree?.removed === false ? " Its worktree is kept." : "";
  report(flags, removed, [`Removed ${removed.name}.${kept}`, ...(worktree ? describeWorktree(worktree) : [])]);
}
