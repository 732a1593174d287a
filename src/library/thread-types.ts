import type { WorktreeReport } from "../material/worktree-state.js";
import type { Surroundings } from "../seats/agent.js";
import type {
  GivenSettings,
  ListedThread,
  PendingRequest,
  QueuedTurn,
  ThreadStatus,
  ThreadView,
  TurnView,
} from "../seats/session/thread.js";
import type { StoppableOptions } from "./options.js";

/** The settings hold from this turn on. */
export interface TurnOptions extends Surroundings, Omit<GivenSettings, "request_timeout_s" | "service_tier"> {
  /** Seconds after which an unanswered request is declined. */
  requestTimeout?: number | undefined;
  files?: string[] | undefined;
}

/** The thread works in `cwd`. */
export interface ThreadOptions extends TurnOptions {
  backend?: string | undefined;
  config?: string | undefined;
  endpoint?: string | undefined;
  tags?: string[] | undefined;
  worktree?: boolean | undefined;
  /** The id of a session from a terminal, to begin as a copy of. */
  fork?: string | undefined;
  cliArgs?: string[] | undefined;
  settingsFile?: string | undefined;
}

export interface ThreadQuery extends Surroundings {
  status?: ThreadStatus | undefined;
  backend?: string | undefined;
  tag?: string | undefined;
  /** Only the threads that work in `cwd`. */
  here?: boolean | undefined;
  /** Also the sessions that were started in a terminal. */
  all?: boolean | undefined;
  limit?: number | undefined;
}

export interface TurnReceipt {
  /** `inbox` is for a session from a terminal, which confirms nothing. */
  delivery: "started" | "queued" | "steered" | "inbox";
  confirmed?: false;
  thread_id: string;
  turn_id?: string | undefined;
  item?: QueuedTurn | undefined;
  /** Of the queued item, from 1. */
  position?: number | undefined;
  warnings: string[];
}

/** The `superbrain thread` commands. `thread` is a name, an id, a unique prefix of one, or `last`. */
export interface Threads {
  /** Resolves once the first turn, if there is a prompt, has begun. */
  start(
    name: string,
    prompt?: string,
    options?: ThreadOptions,
  ): Promise<ThreadView & { turn_id?: string | undefined; warnings: string[] }>;
  /** Starts a turn. Refused while one is running. */
  send(thread: string, prompt: string, options?: TurnOptions): Promise<TurnReceipt>;
  queue(thread: string, prompt: string, options?: TurnOptions): Promise<TurnReceipt>;
  steer(
    thread: string,
    prompt: string,
    options?: TurnOptions & { interrupt?: boolean | undefined },
  ): Promise<TurnReceipt>;
  /** Until its turn and queue are done or it needs an answer. After `timeout` seconds or an abort, it is still `running`. */
  wait(thread: string, options?: StoppableOptions & { timeout?: number | undefined }): Promise<ThreadView>;
  status(thread: string, options?: Surroundings): Promise<ListedThread>;
  /** The oldest turn first, each with its events. */
  read(
    thread: string,
    options?: Surroundings & { turn?: string | undefined; last?: number | undefined },
  ): Promise<ListedThread & { turns: TurnView[] }>;
  /** The most recently used first. */
  list(query?: ThreadQuery): Promise<ListedThread[]>;
  /** `target` is a request's id, or a thread with one. `reply` is accept, decline or cancel, or an answer for each question. */
  answer(target: string, reply: string | string[], options?: Surroundings): Promise<PendingRequest>;
  cancel(thread: string, options?: Surroundings): Promise<{ thread_id: string; turn_id: string }>;
  /** `item` is a queued turn's id, or its position from 1. */
  unqueue(
    thread: string,
    item: string | number,
    options?: Surroundings,
  ): Promise<{ thread_id: string; item: QueuedTurn; position: number }>;
  rename(thread: string, name: string, options?: Surroundings): Promise<ThreadView>;
  remove(
    thread: string,
    options?: Surroundings & { force?: boolean | undefined },
  ): Promise<{ thread_id: string; name: string; worktree: WorktreeReport | undefined }>;
  /** Cancels the running turns and ends every program. Threads and their queues are kept. */
  shutdown(options?: Surroundings): Promise<{ stopped: boolean; cancelled: number }>;
}
