import type { SharedOptions } from "../consult/library-options.js";
import type { RunOptions, Surroundings } from "../seats/agent.js";

export interface StoppableOptions extends Surroundings, Pick<RunOptions, "signal"> {}

export interface ResumeOptions extends StoppableOptions, Pick<SharedOptions, "limits"> {}

export interface ReadRunOptions extends StoppableOptions {
  /** Leaves out the entries up to this `seq`. */
  after?: number | undefined;
  /** Goes on until the run ends, or `signal` aborts. The run itself is never stopped. */
  follow?: boolean | undefined;
}
