import { randomBytes } from "node:crypto";
import * as z from "zod";
import { EventQueue } from "../../base/event-queue.js";
import { grouped } from "../../base/text.js";
import { whenAborted, within } from "../../process/output.js";
import { createTempFolder, type TempFolder } from "../../process/temp-folder.js";
import { guard } from "../../process/watchdog.js";
import type { BackendOptions, Conversation, OpenOptions } from "../backend.js";
import type { SeatError, TerminalEvent, TurnEvent, TurnFacts } from "../events.js";
import { lenient } from "../parsing/content.js";
import { withPartial } from "../parsing/failure.js";
import type { SuperAgentsSeat } from "../schemas/thread.js";
import { failed } from "../seat-error.js";
import { SessionError } from "../session/driver.js";
import { isTerminal } from "../terminal-event.js";
import { CodexUsage } from "../vendors/codex/usage.js";
import { followTurn } from "./follow-turn.js";
import type { ServerCommand } from "./launch.js";
import { countUsage, listEvents } from "./progress.js";
import { Server, toFailure } from "./server.js";
import { type RemoteThread, STOP_LIMIT_MS, stopTurn } from "./stop-turn.js";

const STOPPED = failed("cancelled", "It was stopped.");

/** The server loses `sandbox` on a new thread, and keeps only what comes with a turn. */
const READ_ONLY = { sandboxPolicy: "read-only", approvalPolicy: "never" };

const threadIdSchema = z.union([
  z.object({ thread: z.object({ id: z.string() }) }).transform(({ thread }) => thread.id),
  z.object({ threadId: z.string() }).transform(({ threadId }) => threadId),
]);
const deliverySchema = z.object({
  turnId: lenient(z.string()),
  steered: lenient(z.boolean()),
  queued: lenient(z.boolean()),
});
const withModel = lenient(z.object({ model: z.string() }));
const modelSchema = z
  .object({ trackedSession: withModel, session: withModel })
  .transform(({ trackedSession, session }) => (trackedSession ?? session)?.model);

interface Asking {
  signal: AbortSignal;
  emit(event: TurnEvent): void;
  /** Rejects as soon as the signal aborts, so that a server that hangs cannot hold the turn. */
  unlessStopped<Value>(work: Promise<Value>): Promise<Value>;
}

/** Both rounds in one thread of a Super Agents server. */
export class SuperAgentsConversation implements Conversation {
  private folder: TempFolder | undefined;
  private server: Server | undefined;
  private thread: RemoteThread | undefined;
  private readonly tokens = new CodexUsage();
  /** Settles when the latest turn is over on the server too. */
  private atRest: Promise<void> = Promise.resolve();
  private readonly closing = new AbortController();
  private closed: Promise<void> | undefined;

  constructor(
    private readonly seat: SuperAgentsSeat,
    private readonly command: ServerCommand | SeatError,
    private readonly options: BackendOptions & OpenOptions,
  ) {}

  turn(prompt: string, given: AbortSignal): AsyncIterable<TurnEvent> {
    const signal = AbortSignal.any([given, this.closing.signal]);
    const { aborted, release } = whenAborted(signal);
    const events = new EventQueue<TurnEvent>();
    const facts: TurnFacts = {};
    const emit = (event: TurnEvent): void => {
      if (event.type === "started") Object.assign(facts, { model: event.model, session_id: event.session_id });
      events.push(isTerminal(event) ? { ...event, ...facts } : event);
      if (isTerminal(event)) events.end();
    };
    void aborted.then(() => emit(STOPPED));
    const unlessStopped = <Value>(work: Promise<Value>): Promise<Value> =>
      Promise.race([work, aborted.then(() => Promise.reject(signal.reason))]);

    this.atRest = this.atRest
      .then(() => this.ask(prompt, { signal, emit, unlessStopped }))
      .catch((error: unknown) => emit(signal.aborted ? STOPPED : toFailure(error)))
      .finally(release);
    return events;
  }

  close(): Promise<void> {
    this.closing.abort();
    this.closed ??= this.atRest.then(async () => {
      await this.server?.close();
      this.folder?.remove();
    });
    return this.closed;
  }

  private async open(): Promise<{ server: Server; thread: RemoteThread }> {
    if ("code" in this.command) throw new SessionError({ type: "failed", error: this.command });
    this.folder ??= createTempFolder(this.options.host.env);
    const cwd = this.folder.path;
    if (!this.server || !this.thread) {
      void this.server?.close();
      const server = new Server({ ...this.command, cwd });
      this.server = server;
      await server.connect();
      // The model is told the name, so it must not give the seat away; and a name used before would reuse a history.
      const name = `consultation-${randomBytes(5).toString("hex")}`;
      const { backend, model } = this.seat;
      const start = { name, cwd, backend, model, ...READ_ONLY };
      this.thread = { name, threadId: await server.call("super_agents_start", start, threadIdSchema) };
    }
    return { server: this.server, thread: this.thread };
  }

  private async ask(prompt: string, { signal, emit, unlessStopped }: Asking): Promise<void> {
    signal.throwIfAborted();
    const { server, thread } = await unlessStopped(this.open());
    signal.throwIfAborted();
    const { threadId } = thread;
    const release = guard({ superAgentsTurn: { launch: server.launch, thread } });
    // A turn without a model would take the server's default, and not the thread's.
    const order = { ...thread, prompt, model: this.seat.model, reasoningEffort: this.seat.effort, ...READ_ONLY };
    const starting = server.call("super_agents_start_turn", order, deliverySchema);
    try {
      const { turnId, steered, queued } = await unlessStopped(starting);
      if (turnId === undefined || steered || queued) throw new Error("The thread was busy with another turn.");
      const reading = server.call("super_agents_read", { threadId }, modelSchema).catch(() => undefined);
      emit({ type: "started", model: (await unlessStopped(reading)) ?? this.seat.model, session_id: threadId });
      const whole = await unlessStopped(followTurn(server, { threadId, turnId }, signal, emit));
      const usage = countUsage(whole, this.tokens);
      for (const event of listEvents(whole)) emit(isTerminal(event) ? { ...this.withinLimit(event), usage } : event);
    } catch (error) {
      emit(signal.aborted ? STOPPED : toFailure(error));
      await this.abandon(server, thread, starting);
    } finally {
      release();
    }
  }

  /** Ending the server would not end the turn, which runs in Codex's shared app-server. */
  private async abandon(server: Server, thread: RemoteThread, starting: Promise<unknown>): Promise<void> {
    const refused = starting.then(
      () => false,
      (error: unknown) => error instanceof SessionError && error.failure.error.code !== "unparseable",
    );
    if ((await within(STOP_LIMIT_MS, refused)) || (await stopTurn(server, thread))) return;
    this.options.onLateWarning?.(
      `Its turn could not be cancelled, and may still be running in the thread ${thread.name}.`,
    );
  }

  private withinLimit(ending: TerminalEvent): TerminalEvent {
    const limit = this.options.maxOutputBytes;
    if (ending.type === "failed" || Buffer.byteLength(ending.text) <= limit) return ending;
    const kept = Buffer.from(ending.text).toString("utf8", 0, limit);
    return withPartial(failed("output_limit", `Its answer was longer than ${grouped(limit)} bytes.`), kept);
  }
}
