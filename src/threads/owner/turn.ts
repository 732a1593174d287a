import { setTimeout as sleep } from "node:timers/promises";
import { grouped } from "../../base/text.js";
import { within } from "../../process/output.js";
import type { Failed, ProgressEvent, TerminalEvent } from "../../seats/events.js";
import type { TurnImage } from "../../seats/images.js";
import { withPartial } from "../../seats/parsing/failure.js";
import { failed } from "../../seats/seat-error.js";
import { addSpending } from "../../seats/session/spending.js";
import { type OpenSession, toFailure } from "./open-session.js";
import { Requests } from "./requests.js";

/** How long a program gets to heed an interrupt or a correction. One that ignores an interrupt is ended. */
const PATIENCE_MS = 5000;

export interface TurnSetup {
  id: string;
  prompt: string;
  images?: TurnImage[] | undefined;
  /** Also gives what the conversation must be told before the next message. */
  open(signal: AbortSignal): Promise<(OpenSession & { preamble: string[] }) | Failed>;
  onEvent(event: ProgressEvent): void;
  forgetsInterrupted: boolean;
  requestLimitS: number;
  maxOutputBytes: number;
}

/** One turn: a prompt, the corrections that follow it, and a single ending. */
export class Turn {
  readonly id: string;
  readonly requests: Requests;
  private readonly unsent: string[];
  private readonly stopper = new AbortController();
  private whyCut: Failed | undefined;
  private exchanging: OpenSession | undefined;
  private steering: Promise<unknown> = Promise.resolve();
  private over = false;
  private written = "";
  private bytes = 0;

  constructor(private readonly setup: TurnSetup) {
    this.id = setup.id;
    this.unsent = [setup.prompt];
    this.requests = new Requests((event) => this.emit(event), setup.requestLimitS);
  }

  /** Whether it can still be corrected. */
  get isOpen(): boolean {
    return !this.over && !this.whyCut;
  }

  /** Never rejects. */
  async run(): Promise<TerminalEvent> {
    let ending: TerminalEvent | undefined;
    do {
      ending = addSpending(await this.exchange(), ending);
      this.requests.withdrawAll();
      await this.steeringSettled();
    } while (this.unsent.length > 0 && !this.whyCut);
    this.over = true;
    if (this.whyCut) ending = addSpending(this.whyCut, ending);
    return ending.type === "failed" ? withPartial(ending, this.written) : ending;
  }

  emit(event: ProgressEvent): void {
    if (this.over || this.bytes > this.setup.maxOutputBytes) return;
    this.bytes += Buffer.byteLength("text" in event ? event.text : JSON.stringify(event));
    if (this.bytes > this.setup.maxOutputBytes) {
      this.cut(failed("output_limit", `It wrote more than ${grouped(this.setup.maxOutputBytes)} bytes.`));
      return;
    }
    if (event.type === "text") this.written += event.text;
    this.setup.onEvent(event);
  }

  /** A correction that the program does not take at once is sent as soon as it stops, within this same turn. */
  async steer(text: string, interrupt: boolean): Promise<void> {
    this.emit({ type: "steered", text });
    const { exchanging } = this;
    if (interrupt || !exchanging?.session.steer) {
      this.unsent.push(text);
      if (interrupt) this.interrupt();
      return;
    }
    const taken = Promise.race([exchanging.session.steer(text), exchanging.ended.then(() => false)]);
    const settled = taken.then((wasTaken) => wasTaken || this.unsent.push(text));
    this.steering = Promise.all([this.steering, within(PATIENCE_MS, settled)]);
    await this.steering;
  }

  cut(why: Failed): void {
    if (!this.isOpen) return;
    this.whyCut = why;
    this.stopper.abort();
    this.interrupt();
  }

  private async steeringSettled(): Promise<void> {
    for (let awaited: unknown; awaited !== this.steering; await awaited) awaited = this.steering;
  }

  private interrupt(): void {
    const { exchanging } = this;
    if (!exchanging) return;
    exchanging.session.interrupt();
    this.requests.withdrawAll();
    void sleep(PATIENCE_MS, undefined, { ref: false }).then(async () => {
      if (this.exchanging === exchanging) await exchanging.close();
    });
  }

  private async exchange(): Promise<TerminalEvent> {
    const open = await this.setup.open(this.stopper.signal);
    if ("error" in open) {
      this.cut(open);
      return open;
    }
    if (this.whyCut) return this.whyCut;
    this.exchanging = open;
    const said = this.unsent.splice(0);
    const message = [...open.preamble, ...said].join("\n\n");
    const images = said[0] === this.setup.prompt ? this.setup.images : undefined;
    const ending = await Promise.race([open.session.exchange(message, images).catch(toFailure), open.ended]);
    this.exchanging = undefined;
    const isForgotten = this.setup.forgetsInterrupted && ending.type === "failed";
    if (isForgotten && this.unsent.length > 0) this.unsent.unshift(...said);
    return { ...ending, model: ending.model ?? open.session.model };
  }
}
