import type { Audit, Round } from "../runs/audit.js";
import type { CallInput } from "../runs/call.js";
import type { Reading } from "../runs/call-recorder.js";
import type { Backend } from "../seats/backend.js";

/** A seat that is ready to be asked. */
export interface TableSeat {
  id: string;
  label: string;
  /** What to redact: the seat's id, label, aliases and model. */
  names: string[];
  backend: Backend;
  /** The seat's own limit for a call, when it has one and no flag overrides it. */
  timeoutS?: number | undefined;
}

export interface CallSpec {
  seat: TableSeat;
  part?: number | undefined;
  /**
   * For a call that is derived from other calls, their ids: it is made again when they change.
   * A seat's own answer has none, and is never paid for twice.
   */
  reads?: string[] | undefined;
  /** Called only if the call is made. `remembered` says that the conversation holds the seat's earlier calls. */
  compose(remembered: boolean): Omit<CallInput, "reads">;
  read?(text: string, input: CallInput): Reading;
}

/** A protocol is a list of stages. The engine makes each call that the record lacks. */
export interface Stage {
  name: string;
  round: number;
  /** The stage asks the same seats as the one before, so their programs may start while that one runs. */
  startsEarly?: boolean;
  /** The part of the total time after which seats beyond `enough` are given up, to leave time for later stages. */
  share?: number | undefined;
  /** Every call that the stage should have, made or not. */
  calls(record: Audit): CallSpec[];
  /** Whether the run can go on without the calls that are still missing. */
  enough(record: Audit): boolean;
}

/** Whether a recorded call still stands, given the calls that it would read now. */
export function isCurrent(call: Round | undefined, reads: readonly string[] | undefined): boolean {
  if (!call?.ok) return false;
  return reads === undefined || reads.toSorted().join() === call.reads?.toSorted().join();
}
