import type { Host } from "../../base/host.js";
import { knownSecrets } from "../../privacy/secrets/known.js";
import { createMasker, type Masker } from "../../privacy/secrets.js";
import { claimFolder } from "../../runs/shared-folder.js";
import type { Failed, TerminalEvent } from "../../seats/events.js";
import type { Listener } from "../../seats/session/driver.js";
import { deriveTitle, fullSettings, type ThreadSettings, withChanges } from "../../seats/session/thread.js";
import { findBackend } from "../choice.js";
import type { Caller } from "../protocol.js";
import type { StoredThread, ThreadRecord } from "../state/journal.js";
import type { Registry } from "../state/registry.js";
import { turnFolder } from "../state/views.js";
import { briefSession, confirmBriefing } from "./briefing.js";
import { cancelled, withThreadHint } from "./hints.js";
import { checkBarredPaths, type LaunchRequest } from "./launch.js";
import type { OpenSession } from "./open-session.js";
import { DECLINE } from "./requests.js";
import { SessionKeeper } from "./session-keeper.js";
import { Turn } from "./turn.js";
import { TurnJournal } from "./turn-journal.js";
import { createTurnReference, type TurnOrder } from "./turn-order.js";

/** A turn's events are held in memory until it ends. */
const MAX_TURN_BYTES = 50_000_000;
const STOP_POLL_MS = 250;

export interface ThreadContext {
  host: Host;
  registry: Registry;
  idleMs: number;
  /** Called when a turn or a program has ended. */
  onQuieter(): void;
}

export interface RunningTurn {
  turn: Turn;
  done: Promise<TerminalEvent>;
  warning: string | undefined;
}

function unattended(write: () => void): void {
  try {
    write();
  } catch {
    // The disk is full and no caller is waiting. The queue stays as it is, and the next command says why.
  }
}

/** A thread in the owner: its running turn, its program, and the order in which its queue runs. */
export class LiveThread {
  running: RunningTurn | undefined;
  /** Each queued turn runs with its own caller's environment, while we still have that. */
  readonly queuedBy = new Map<string, Caller>();
  readonly keeper: SessionKeeper;
  private latestCaller: Caller | undefined;
  private readonly secrets = new Set<string>();
  private stopping = false;

  constructor(
    readonly stored: StoredThread,
    private readonly around: ThreadContext,
  ) {
    const listener: Listener = {
      // A turn announces itself, with the thread's id in place of the program's own.
      emit: (event) => (event.type === "started" ? undefined : this.running?.turn.emit(event)),
      ask: async (request, withdrawn) =>
        this.running?.turn.isOpen ? this.running.turn.requests.ask(request, withdrawn) : DECLINE,
    };
    this.keeper = new SessionKeeper(listener, around.onQuieter);
  }

  save(changes: Partial<ThreadRecord>): void {
    this.around.registry.record({ type: "thread_saved", thread: { ...this.stored.record, ...changes } });
  }

  /** The changes hold from the next turn on. */
  configure(changes: ThreadSettings): void {
    if (Object.keys(changes).length > 0) this.save({ settings: withChanges(this.stored.record.settings, changes) });
  }

  get isStopping(): boolean {
    return this.stopping;
  }

  /** Knows the earlier callers' secrets too: the program, or its conversation, may still hold them. */
  createCallerMasker({ env, definition }: Caller): Masker {
    for (const secret of knownSecrets({ ...env, ...definition.env }, [])) this.secrets.add(secret);
    return createMasker({}, [...this.secrets]);
  }

  /** Starts a turn on a thread that has none running. */
  begin(order: TurnOrder): RunningTurn {
    const { prompt, settings: changes = {}, caller, seated } = order;
    const { host, registry } = this.around;
    const backend = findBackend(this.stored.record.backend, { seats: [caller.definition] });
    const mask = this.createCallerMasker(caller);
    const masked = mask(prompt).text;
    this.configure(changes);
    if (!seated && this.stored.turns.length === 0) this.save({ title: deriveTitle(masked) });
    const { record } = this.stored;
    const settings = fullSettings({ ...record.settings, ...(seated && { sandbox: "read-only" }) });

    const reference = createTurnReference(host, order);
    const { id } = reference;
    const journal = new TurnJournal(turnFolder(host, reference), reference, record, masked, mask);
    try {
      registry.record({ type: "turn_started", thread_id: record.id, turn: reference, queue_id: order.queueId });
    } catch (error) {
      void journal.finish(cancelled("The turn could not be recorded."));
      throw error;
    }

    const turn: Turn = new Turn({
      id,
      prompt,
      images: order.images,
      open: async (signal) =>
        checkBarredPaths(caller) ??
        this.openForTurn(turn, { thread: this.stored.record, backend, settings, env: caller.env, signal }),
      onEvent(event) {
        journal.accept(event);
        seated?.onEvent(event);
      },
      forgetsInterrupted: backend.traits.forgetsInterrupted ?? false,
      requestLimitS: seated || settings.approvals === "never" ? 0 : settings.request_timeout_s,
      maxOutputBytes: seated?.maxOutputBytes ?? MAX_TURN_BYTES,
    });
    this.latestCaller = caller;
    const warning = settings.sandbox === "read-only" ? undefined : claimFolder(host, id, record.cwd);
    if (warning) turn.emit({ type: "notice", message: warning });
    this.running = { turn, done: this.conduct(turn, journal, caller), warning };
    return this.running;
  }

  /** Starts the first queued turn, unless one is running. A queue that outlived its owner waits for a new `caller`. */
  drain(caller = this.latestCaller): void {
    const [next] = this.stored.queue;
    if (!next || !caller || this.running || this.stopping) return;
    this.begin({ ...next, queueId: next.id, caller: this.queuedBy.get(next.id) ?? caller });
    this.queuedBy.delete(next.id);
  }

  /** Cancels the running turn and ends the program. The queue is kept. */
  async stop(reason: string): Promise<void> {
    this.stopping = true;
    this.running?.turn.cut(cancelled(reason));
    await this.running?.done;
    await this.keeper.close();
  }

  private async openForTurn(
    turn: Turn,
    request: LaunchRequest,
  ): Promise<(OpenSession & { preamble: string[] }) | Failed> {
    const open = await this.keeper.open(request);
    if ("error" in open) return open;
    const { record } = this.stored;
    const { session, preamble } = briefSession(record, open.session.id, request);
    if (session !== record.session) unattended(() => this.save({ session }));
    turn.emit({ type: "started", model: open.session.model ?? request.settings.model, session_id: record.id });
    return { ...open, preamble, close: () => this.keeper.close() };
  }

  private async conduct(turn: Turn, journal: TurnJournal, { definition }: Caller): Promise<TerminalEvent> {
    const watch = setInterval(() => journal.stopRequested() && turn.cut(cancelled("It was cancelled.")), STOP_POLL_MS);
    const ending = { ...(await turn.run()), session_id: this.stored.record.id };
    clearInterval(watch);
    const session = ending.type === "completed" && confirmBriefing(this.stored.record);
    if (session) unattended(() => this.save({ session }));

    // No await between these: whoever reads the ending must find the thread free, or its next turn begun.
    const closed = journal.finish(withThreadHint(ending, definition));
    this.running = undefined;
    this.keeper.lastTurnFailed = ending.type === "failed" && ending.error.code !== "cancelled";
    this.keeper.closeAfter(this.around.idleMs);
    unattended(() => this.drain());

    await closed;
    this.around.onQuieter();
    return ending;
  }
}
