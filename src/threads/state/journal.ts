import { join } from "node:path";
import * as z from "zod";
import { readErrorMessage, UsageError } from "../../base/errors.js";
import type { Host } from "../../base/host.js";
import { readJsonLines } from "../../base/json-lines.js";
import { stateFolder } from "../../base/state-folder.js";
import { worktreeSchema } from "../../material/worktree.js";
import { type QueuedTurn, queuedTurnSchema, storedSettingsSchema } from "../../seats/session/thread.js";

export const THREADS_VERSION = 1;

export const threadRecordSchema = z.object({
  id: z.string(),
  name: z.string(),
  backend: z.string(),
  cwd: z.string(),
  settings: storedSettingsSchema,
  endpoint: z.string().optional(),
  config_path: z.string().optional(),
  agent_name: z.string().optional(),
  /** The routine that made it. */
  routine: z.string().optional(),
  /** The start of its first prompt. */
  title: z.string().optional(),
  /** Further arguments for its program. */
  cli_args: z.array(z.string()).optional(),
  /** Read whenever its program starts. */
  settings_file: z.string().optional(),
  worktree: worktreeSchema.optional(),
  /** The vendor's id of the session that its conversation begins as a copy of. */
  forked_from: z.string().optional(),
  /** Set for a thread that was made for a seat, which stays as isolated as that seat. */
  seat: z.object({ id: z.string(), workspace: z.string().optional() }).optional(),
  session: z
    .object({
      id: z.string(),
      /** The instructions that the conversation has been given. */
      instructions: z.string().optional(),
      /** A turn has completed in it, so starting afresh would lose something. */
      has_history: z.boolean(),
    })
    .optional(),
  tags: z.array(z.string()),
  favorited_at: z.string().optional(),
  created_at: z.string(),
});
export type ThreadRecord = z.infer<typeof threadRecordSchema>;

/** All else about a turn is in its own journal, in `folder` below the state folder. */
const turnReferenceSchema = z.object({
  id: z.string(),
  folder: z.string(),
  started_at: z.string(),
  routine: z.string().optional(),
});
export type TurnReference = z.infer<typeof turnReferenceSchema>;

const reportSchema = z.object({ project: z.string(), path: z.string(), tags: z.array(z.string()) });
export type TaggedReport = z.infer<typeof reportSchema>;

const entry = <Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) =>
  z.object({ type: z.literal(type), ...shape });

const entrySchema = z.discriminatedUnion("type", [
  entry("format", { version: z.number() }),
  entry("thread_saved", { thread: threadRecordSchema }),
  entry("thread_removed", { id: z.string() }),
  entry("session_used", { id: z.string() }),
  entry("turn_queued", { thread_id: z.string(), turn: queuedTurnSchema }),
  entry("turn_unqueued", { thread_id: z.string(), queue_id: z.string() }),
  entry("turn_started", { thread_id: z.string(), turn: turnReferenceSchema, queue_id: z.string().optional() }),
  entry("report_tagged", { report: reportSchema }),
]);
export type ThreadEntry = z.infer<typeof entrySchema>;

export interface StoredThread {
  record: ThreadRecord;
  turns: TurnReference[];
  queue: QueuedTurn[];
}

export interface ThreadState {
  threads: Map<string, StoredThread>;
  reports: Map<string, TaggedReport>;
  /** The vendors' ids of every conversation that a thread has had, which outlive the thread in the CLI's history. */
  sessions: Set<string>;
}

export function threadsFolder(host: Host): string {
  return join(stateFolder(host), "threads");
}

export function threadJournalPath(host: Host): string {
  return join(threadsFolder(host), "threads.jsonl");
}

export function reportKey(project: string, path: string): string {
  return JSON.stringify([project, path]);
}

export function applyEntry({ threads, reports, sessions }: ThreadState, change: ThreadEntry): void {
  if (change.type === "report_tagged") reports.set(reportKey(change.report.project, change.report.path), change.report);
  if (change.type === "session_used") sessions.add(change.id);
  if (change.type === "thread_saved") {
    // A seat's conversation is known by its temporary folder.
    if (change.thread.session && !change.thread.seat) sessions.add(change.thread.session.id);
    const known = threads.get(change.thread.id);
    if (known) known.record = change.thread;
    else threads.set(change.thread.id, { record: change.thread, turns: [], queue: [] });
  }
  if (change.type === "thread_removed") threads.delete(change.id);
  if (!("thread_id" in change)) return;
  const thread = threads.get(change.thread_id);
  if (!thread) return;
  if (change.type === "turn_queued") thread.queue.push(change.turn);
  else thread.queue = thread.queue.filter(({ id }) => id !== change.queue_id);
  if (change.type === "turn_started") thread.turns.push(change.turn);
}

export function listHeldSessions({ threads }: ThreadState): Set<string> {
  return new Set([...threads.values()].flatMap(({ record }) => record.session?.id ?? []));
}

function readValues(path: string): unknown[] {
  try {
    return readJsonLines(path).values;
  } catch (error) {
    throw new UsageError(
      "storage",
      `Cannot read the threads: ${readErrorMessage(error)}`,
      "Check that file, or set SUPERBRAIN_HOME.",
    );
  }
}

/** Safe while the owner appends. A line that a crash cut short is passed over. */
export function readThreads(host: Host): ThreadState {
  const state: ThreadState = { threads: new Map(), reports: new Map(), sessions: new Set() };
  for (const value of readValues(threadJournalPath(host))) {
    const change = entrySchema.safeParse(value, { jitless: true }).data;
    if (change?.type === "format" && change.version > THREADS_VERSION) {
      throw new UsageError(
        "unsupported",
        `The threads are stored in format ${change.version}, and this SuperBrain reads up to ${THREADS_VERSION}.`,
        "Upgrade SuperBrain to use them.",
      );
    }
    if (change) applyEntry(state, change);
  }
  return state;
}
