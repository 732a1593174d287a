import { whenAborted } from "../../process/output.js";
import type { ProgressEvent, TerminalEvent } from "../../seats/events.js";
import { failed } from "../../seats/seat-error.js";
import type { ParamsOf } from "../protocol.js";
import type { LiveThread } from "./live-thread.js";

const STOPPED = failed("cancelled", "Its consultation stopped it.");

/** What one consultation's seat holds of a thread. It ends with the connection, however the consultation ends. */
export class SeatLease {
  private thread: LiveThread | undefined;
  private stopper = new AbortController();
  private latest: Promise<unknown> = Promise.resolve();

  constructor(private readonly onEvent: (event: ProgressEvent) => void) {}

  turn(thread: LiveThread, order: ParamsOf<"seat_turn">): Promise<TerminalEvent> {
    this.thread = thread;
    this.stopper = new AbortController();
    const ending = this.take(thread, order, this.stopper.signal);
    this.latest = ending.catch(() => {});
    return ending;
  }

  stop(): void {
    this.stopper.abort();
  }

  /** A thread of the user's own keeps its program, and so does one that the user has given another turn. */
  async leave(): Promise<void> {
    this.stop();
    await this.latest;
    if (this.thread?.stored.record.seat && !this.thread.running) await this.thread.keeper.close();
  }

  private async take(thread: LiveThread, order: ParamsOf<"seat_turn">, signal: AbortSignal): Promise<TerminalEvent> {
    const { aborted } = whenAborted(signal);
    if (thread.running) this.onEvent({ type: "notice", message: "waiting for the thread's own turn to end" });
    while (thread.running && !signal.aborted) await Promise.race([thread.running.done, aborted]);
    if (signal.aborted) return STOPPED;
    if (thread.isStopping) return failed("cancelled", "The threads were shut down.");
    const { prompt, images, caller, run_id: runId, max_output_bytes: maxOutputBytes } = order;
    const { turn, done } = thread.begin({
      prompt,
      images,
      caller,
      seated: { runId, maxOutputBytes, onEvent: this.onEvent },
    });
    void aborted.then(() => turn.cut(STOPPED));
    return done;
  }
}
