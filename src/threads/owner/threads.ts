import { UsageError } from "../../base/errors.js";
import { STEPS, wordHint } from "../../base/hint.js";
import { findSourceFolder } from "../../material/worktree.js";
import { newId, type ParamsOf } from "../protocol.js";
import type { ThreadRecord } from "../state/journal.js";
import { cancelled } from "./hints.js";
import { LiveThread, type ThreadContext } from "./live-thread.js";
import { runningTurn } from "./submit.js";

function findStartFolder({ cwd, worktree }: ThreadRecord): string {
  return worktree ? findSourceFolder(worktree, cwd) : cwd;
}

/** All the threads of one state folder, as the owner holds them. */
export class LiveThreads {
  private readonly live = new Map<string, LiveThread>();
  private readonly leaving = new Set<string>();

  constructor(private readonly around: ThreadContext) {}

  get runningCount(): number {
    return [...this.live.values()].filter((thread) => thread.running).length;
  }

  get holdsPrograms(): boolean {
    return [...this.live.values()].some((thread) => thread.keeper.isOpen);
  }

  get(id: string): LiveThread {
    const stored = this.around.registry.state.threads.get(id);
    if (!stored || this.leaving.has(id))
      throw new UsageError("not_found", `No thread has the id ${id}.`, wordHint`${STEPS.listThreads} shows them all.`);
    const thread = this.live.get(id) ?? new LiveThread(stored, this.around);
    this.live.set(id, thread);
    return thread;
  }

  create({ thread, reuse_name }: ParamsOf<"create">): string {
    const record = { id: newId("th"), ...thread, created_at: new Date().toISOString() };
    if (!reuse_name)
      this.checkNameIsFree(
        record,
        (other) => findStartFolder(other) === findStartFolder(record) && other.backend === record.backend,
      );
    this.around.registry.record({ type: "thread_saved", thread: record });
    return record.id;
  }

  update({ thread_id, name, tags, favorite }: ParamsOf<"update">): void {
    const thread = this.get(thread_id);
    const { record } = thread.stored;
    if (name !== undefined) this.checkNameIsFree({ ...record, name }, (other) => other.id !== thread_id);
    const favoritedAt =
      (favorite ?? record.favorited_at) ? (record.favorited_at ?? new Date().toISOString()) : undefined;
    thread.save({ name: name ?? record.name, tags: tags ?? record.tags, favorited_at: favoritedAt });
  }

  async remove({ thread_id: id, force }: ParamsOf<"remove">): Promise<void> {
    const thread = this.get(id);
    if (!force && (thread.running || thread.stored.queue.length > 0)) {
      const message = `"${thread.stored.record.name}" has a turn running or queued.`;
      throw new UsageError("busy", message, "Wait for it, or add --force to cancel its turns.");
    }
    this.leaving.add(id);
    try {
      await thread.stop("The thread was removed.");
      this.around.registry.record({ type: "thread_removed", id });
    } finally {
      this.live.delete(id);
      this.leaving.delete(id);
    }
  }

  unqueue({ thread_id, queue_id }: ParamsOf<"unqueue">): void {
    const thread = this.get(thread_id);
    if (!thread.stored.queue.some(({ id }) => id === queue_id)) {
      throw new UsageError("not_found", `${queue_id} is no longer queued.`, "If it has started, cancel it.");
    }
    this.around.registry.record({ type: "turn_unqueued", thread_id, queue_id });
    thread.queuedBy.delete(queue_id);
  }

  async cancel({ thread_id, turn_id }: ParamsOf<"cancel">): Promise<string> {
    const { turn, done } = runningTurn(this.get(thread_id), turn_id);
    turn.cut(cancelled("It was cancelled."));
    await done;
    return turn.id;
  }

  async answer({ thread_id, request_id, reply }: ParamsOf<"answer">): Promise<void> {
    if (!this.get(thread_id).running?.turn.requests.answer(request_id, reply)) {
      throw new UsageError(
        "not_found",
        `${request_id} is no longer waiting.`,
        wordHint`${STEPS.threadStatus} shows what is.`,
      );
    }
    if ("decision" in reply && reply.decision === "cancel") await this.cancel({ thread_id });
  }

  async stopAll(): Promise<void> {
    await Promise.all([...this.live.values()].map((thread) => thread.stop("The threads were shut down.")));
  }

  private checkNameIsFree({ name }: ThreadRecord, clashes: (other: ThreadRecord) => boolean): void {
    const taken = [...this.around.registry.state.threads.values()].find(
      ({ record }) => record.name === name && clashes(record),
    );
    if (!taken) return;
    throw new UsageError(
      "refused",
      `There is already a thread called "${name}" (${taken.record.id}).`,
      "Choose another name, or go on with that one by thread send.",
    );
  }
}
