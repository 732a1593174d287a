import type { Launch } from "../../process/supervise.js";
import type { FullSettings } from "../../seats/session/thread.js";
import type { ThreadBackend } from "../choice.js";
import type { Caller } from "../protocol.js";
import type { ThreadRecord } from "../state/journal.js";

/** How to start a thread's program. */
export interface LaunchPlan {
  launch(): Launch;
  /** Gives up the option that the program's output rejects, if the thread is as safe without it. */
  dropRejected(output: string): boolean;
  /** Removes whatever was set up for the program. */
  dispose(): void;
}

export interface LaunchRequest {
  thread: ThreadRecord;
  backend: ThreadBackend;
  settings: FullSettings;
  env: Caller["env"];
  signal: AbortSignal;
}

/** Handed to the owner, since a seat's launch is made as a CLI seat's is. Rejects with a SessionError. */
export type Launcher = (request: LaunchRequest) => Promise<LaunchPlan>;
