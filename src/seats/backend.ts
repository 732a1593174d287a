import type { Host } from "../base/host.js";
import type { SeatError, TurnEvent } from "./events.js";
import type { TurnImage } from "./images.js";

/** One kind of seat, ready to be asked. Creating it starts nothing. */
export interface Backend {
  /** Whether a conversation keeps its earlier turns, so that both rounds belong in one. */
  readonly remembers: boolean;
  /** Whether a turn's images reach the model. */
  readonly takesImages?: boolean | undefined;
  /** Why no turn can succeed, where that is known without starting anything. */
  readonly unavailable?: SeatError | undefined;
  /** What the user should know before the run, such as that this seat can read beyond the workspace. */
  readonly warnings?: readonly string[] | undefined;
  /** Never throws and makes no model call: whatever goes wrong is the first turn's failure. */
  open(options?: OpenOptions): Conversation;
}

export interface OpenOptions {
  /** Called for trouble that came after a turn's terminal event and does not undo it, such as a bad exit code. */
  onLateWarning?(message: string): void;
}

/** What a run asks of all its seats. */
export interface BackendOptions {
  host: Host;
  maxOutputBytes: number;
  /** A folder that seats may read, and only read. */
  workspace?: string | undefined;
  /** The run that the seat answers in, for a seat whose conversation outlives it. */
  run?: { id: string; config_path?: string | undefined; follows?: string | undefined } | undefined;
  /** The baseline's file and hash: neither it nor a copy may be read through the workspace. */
  withheld?: { paths: readonly string[]; sha256?: string | undefined } | undefined;
}

/** What goes with a turn's prompt. */
export interface TurnExtras {
  /** Given only to a backend that takes images. They come before the text. */
  images?: readonly TurnImage[] | undefined;
  /** How many of the prompt's first characters another call of this seat repeats, after the same images. */
  sharedChars?: number | undefined;
}

export interface Conversation {
  /**
   * Ends with exactly one terminal event and never throws. An empty answer is a failure. When `signal` aborts,
   * the work stops and the turn fails promptly as `cancelled`; the caller knows why it aborted.
   */
  turn(prompt: string, signal: AbortSignal, extras?: TurnExtras): AsyncIterable<TurnEvent>;
  /** Gets ready for a turn that will probably come, without a model call. */
  warm?(extras?: TurnExtras): void;
  /** Corrects the running turn. */
  steer?(text: string, options?: { interrupt?: boolean }): Promise<void>;
  /** Settles a `request` event. */
  answer?(requestId: string, reply: Reply): Promise<void>;
  /** Resolves when nothing of the conversation is left running. Safe to call twice; never rejects. */
  close(): Promise<void>;
}

export type Reply = { decision: "accept" | "decline" | "cancel" } | { answers: Record<string, string[]> };
