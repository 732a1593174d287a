import { statSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { readClock } from "../../base/clock.js";
import { UsageError } from "../../base/errors.js";
import { STEPS, wordHint } from "../../base/hint.js";
import type { Host } from "../../base/host.js";
import { counted } from "../../base/text.js";
import { journalPath } from "../../runs/paths.js";
import type { Reply } from "../../seats/backend.js";
import type { PendingRequest, QueuedTurn, ThreadView } from "../../seats/session/thread.js";
import { loadThreadBackend } from "../choice.js";
import { askOwner, findOwner } from "../connection.js";
import { type StoredThread, threadJournalPath } from "../state/journal.js";
import { findThread, findThreads, isHeld, type ThreadReference } from "../state/lookup.js";
import { buildThreadView, turnFolder } from "../state/views.js";
import { pendingRequests } from "./reading.js";
import { resumeThread } from "./turns.js";

const POLL_MS = 50;

export interface ThreadWaitOptions {
  timeoutS?: number | undefined;
  signal?: AbortSignal | undefined;
}

function readFileSize(path: string | undefined): number | undefined {
  return path === undefined ? undefined : statSync(path, { throwIfNoEntry: false })?.size;
}

/** Starts a queue that is not running, unless that needs a new owner: one that was shut down must stay so. */
async function nudgeQueue({ record }: StoredThread, host: Host): Promise<boolean> {
  const owner = await findOwner(host);
  await owner
    ?.call("resume", { thread_id: record.id, caller: loadThreadBackend(record, host).caller })
    .finally(() => owner.close());
  return owner !== undefined;
}

/**
 * Waits until the thread has run its turn and its queue, or needs an answer. It follows the journals, so the owner's
 * death ends the wait too. `timed_out` says that the thread is still working.
 */
export async function waitForThread(
  reference: ThreadReference,
  { timeoutS = Number.POSITIVE_INFINITY, signal }: ThreadWaitOptions,
  host: Host,
): Promise<{ thread: ThreadView; timed_out: boolean }> {
  const deadline = readClock() + timeoutS * 1000;
  const isOver = (): boolean => readClock() >= deadline || signal?.aborted === true;
  const { id } = await resumeThread(reference, host);
  for (;;) {
    const listSize = readFileSize(threadJournalPath(host));
    const stored = findThread(host, id);
    const latest = stored.turns.at(-1);
    const turnJournal = latest && journalPath(turnFolder(host, latest));
    const turnSize = readFileSize(turnJournal);
    const thread = buildThreadView(host, stored);
    const hasNews = (): boolean =>
      readFileSize(threadJournalPath(host)) !== listSize || readFileSize(turnJournal) !== turnSize;

    if (thread.status === "waiting") return { thread, timed_out: false };
    if (thread.status === "running") {
      if (isOver()) return { thread, timed_out: true };
      do await sleep(POLL_MS);
      while (!hasNews() && isHeld(host, stored) && !isOver());
      continue;
    }
    const goesOn = thread.queue.length > 0 && (await nudgeQueue(stored, host));
    if (!goesOn && !hasNews()) return { thread, timed_out: false };
  }
}

/** Resolves once the turn has stopped. The queue goes on. */
export async function cancelTurn(
  reference: ThreadReference,
  { turnId }: { turnId?: string | undefined },
  host: Host,
): Promise<{ thread_id: string; turn_id: string }> {
  const thread_id = findThread(host, reference).record.id;
  return { thread_id, ...(await askOwner(host, "cancel", { thread_id, turn_id: turnId })) };
}

/** `item` is a queued turn's id, or its position from 1. With an id, the thread may be left out. */
export async function unqueueTurn(
  reference: ThreadReference | undefined,
  item: string | number,
  host: Host,
): Promise<{ thread_id: string; item: QueuedTurn; position: number }> {
  const threads = reference === undefined ? findThreads(host) : [findThread(host, reference)];
  const matches = threads.flatMap(({ record, queue }) =>
    queue
      .map((turn, index) => ({ thread_id: record.id, item: turn, position: index + 1 }))
      .filter((entry) =>
        typeof item === "number" ? entry.position === item : item !== "" && entry.item.id.startsWith(item),
      ),
  );
  const [only] = matches;
  if (!only || matches.length > 1) {
    throw new UsageError(
      only ? "ambiguous" : "not_found",
      `"${item}" fits ${counted(matches.length, "queued turn")}.`,
      {
        shell: "superbrain thread status lists a thread's queue, with ids.",
        mcp: "Use the id that super_agents_queue_turn returned.",
      },
    );
  }
  await askOwner(host, "unqueue", { thread_id: only.thread_id, queue_id: only.item.id });
  return only;
}

export async function answerRequest(requestId: string, reply: Reply, host: Host): Promise<PendingRequest> {
  const request = pendingRequests(host).find(({ id }) => id === requestId);
  if (!request)
    throw new UsageError(
      "not_found",
      `No request ${requestId} is waiting.`,
      wordHint`${STEPS.threadStatus} shows those that are.`,
    );
  await askOwner(host, "answer", { thread_id: request.thread_id, request_id: request.id, reply });
  return request;
}

/** Cancels the running turns and ends every program. Threads and their queues are kept. */
export async function shutDownThreads(host: Host): Promise<{ stopped: boolean; cancelled: number }> {
  const owner = await findOwner(host);
  if (!owner) return { stopped: false, cancelled: 0 };
  try {
    const { cancelled } = await owner.call("shutdown", {});
    // The connection closes as the process exits.
    await owner.closed;
    return { stopped: true, cancelled };
  } finally {
    owner.close();
  }
}
