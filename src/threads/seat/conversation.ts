import { readErrorMessage, UsageError } from "../../base/errors.js";
import { EventQueue } from "../../base/event-queue.js";
import { DRAIN_MS, whenAborted, within } from "../../process/output.js";
import type { BackendOptions, Conversation, TurnExtras } from "../../seats/backend.js";
import type { ProgressEvent, TerminalEvent, TurnEvent } from "../../seats/events.js";
import { failed } from "../../seats/seat-error.js";
import { type OwnerConnection, reachOwner } from "../connection.js";
import type { Caller, ParamsOf } from "../protocol.js";

/** The id of a thread, or how to make one. */
export type ThreadPlace = string | (() => ParamsOf<"create">["thread"]);

const STOPPED = failed("cancelled", "It was stopped.");

/** A seat's side of a thread. The owner cancels its turn and ends its program when this connection closes. */
export class ThreadConversation implements Conversation {
  private owner: OwnerConnection | undefined;
  private latest: Promise<unknown> = Promise.resolve();
  private readonly closing = new AbortController();
  private closed: Promise<void> | undefined;

  constructor(
    private place: ThreadPlace,
    private readonly caller: Caller,
    private readonly options: BackendOptions,
  ) {}

  turn(prompt: string, given: AbortSignal, extras: TurnExtras = {}): AsyncIterable<TurnEvent> {
    const events = new EventQueue<TurnEvent>();
    const signal = AbortSignal.any([given, this.closing.signal]);
    const asked = this.latest
      .then(() => this.ask(prompt, extras, signal, (event) => events.push(event)))
      .catch((error: unknown) =>
        failed("exit_failure", readErrorMessage(error), error instanceof UsageError ? error.hint : undefined),
      );
    this.latest = asked;

    const { aborted, release } = whenAborted(signal);
    const stopped = aborted.then(async () => {
      this.owner?.call("seat_stop", {}).catch(() => {});
      return (await within(DRAIN_MS, asked)) ?? STOPPED;
    });
    void Promise.race([asked, stopped]).then((ending) => {
      release();
      events.push(ending);
      events.end();
    });
    return events;
  }

  async steer(prompt: string, { interrupt = false } = {}): Promise<void> {
    const { owner, place: thread_id, caller } = this;
    if (!owner || typeof thread_id !== "string")
      throw new UsageError("refused", "No turn is running.", "Start one first.");
    await owner.call("submit", { thread_id, prompt, settings: {}, if_busy: interrupt ? "interrupt" : "steer", caller });
  }

  close(): Promise<void> {
    this.closing.abort();
    this.closed ??= this.leave();
    return this.closed;
  }

  private async leave(): Promise<void> {
    await this.owner?.call("seat_leave", {}).catch(() => {});
    this.owner?.close();
    await this.latest;
    // A turn may have been connecting meanwhile.
    this.owner?.close();
  }

  private async ask(
    prompt: string,
    { images = [] }: TurnExtras,
    signal: AbortSignal,
    onEvent: (event: ProgressEvent) => void,
  ): Promise<TerminalEvent> {
    const { host, run, maxOutputBytes: max_output_bytes } = this.options;
    if (signal.aborted) return STOPPED;
    // If the owner has gone between the rounds, a new one resumes the conversation.
    const owner = this.owner?.isOpen ? this.owner : await reachOwner(host);
    this.owner = owner;
    owner.onEvent = onEvent;
    if (typeof this.place !== "string") {
      this.place = (await owner.call("create", { thread: this.place(), reuse_name: true })).thread_id;
    }
    if (signal.aborted) return STOPPED;
    return owner.call("seat_turn", {
      thread_id: this.place,
      prompt,
      images: images.map(({ media_type, data }) => ({ media_type, data })),
      caller: this.caller,
      run_id: run?.id,
      max_output_bytes,
    });
  }
}
