import type { Audit } from "../runs/audit.js";
import type { CallInput } from "../runs/call.js";
import type { Reading } from "../runs/call-recorder.js";
import type { RunEvent } from "../runs/journal.js";
import type { Backend } from "../seats/backend.js";
import type { TerminalEvent } from "../seats/events.js";
import type { Cost } from "../seats/prices/call-cost.js";

/** A seat that is ready to be asked. */
export interface TableSeat {
  id: string;
  label: string;
  /** What to redact: the seat's id, label, aliases and model. */
  names: string[];
  backend: Backend;
  /** With secrets masked. */
  instructions?: string | undefined;
  priceCall?(prompt: string, ending: TerminalEvent): Promise<Cost>;
  /** The seat's own limit for a call, when it has one and no flag overrides it. */
  timeoutS?: number | undefined;
}

export interface ComposedCall extends Omit<CallInput, "reads"> {
  /** The start of the prompt that the seat's call in the other round has too, so that a vendor can cache it. */
  shared?: string | undefined;
}

export interface CallSpec {
  seat: TableSeat;
  part?: number | undefined;
  /**
   * For a call that is derived from other calls, the ids of those or of their findings: it is made again when they change.
   * A seat's own answer has none, and is never paid for twice.
   */
  reads?: string[] | undefined;
  /** Called only if the call is made. `remembered` says that the conversation holds the seat's earlier calls. */
  compose(remembered: boolean): ComposedCall;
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
  /** Whether the calls that are still missing can be done without. */
  enough(record: Audit): boolean;
  /** Whether the next stage should run. By default, if this one has enough. */
  canGoOn?(record: Audit): boolean;
  /** What to record once the stage's calls have ended, even if the run was stopped. */
  conclude?(record: Audit): RunEvent[];
}
