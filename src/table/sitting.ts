import type { Limits } from "../config/schema.js";
import type { Masker } from "../privacy/secrets.js";
import type { Audit } from "../runs/audit.js";
import type { CallResult } from "../runs/call.js";
import type { RunHeader } from "../runs/header.js";
import type { RunEvent } from "../runs/journal.js";
import type { Backend } from "../seats/backend.js";

export interface Player {
  id: string;
  label: string;
  /** What to redact: the seat's id, label, aliases and model. */
  names: string[];
  backend: Backend;
  /** The seat's own limit for a call, when it has one and no flag overrides it. */
  timeoutS?: number | undefined;
}

export interface CallName {
  seat: string;
  round: number;
  chair?: true;
}

/** Everything the table needs to hold or resume one consultation. It does no I/O of its own. */
export interface Sitting {
  header: RunHeader;
  players: Player[];
  chair?: Player | undefined;
  limits: Limits;
  /** Stops every call. */
  signal: AbortSignal;
  mask: Masker;
  record(event: RunEvent): void;
  /** The fold of what has been recorded, earlier sittings included. */
  audit(): Audit;
  keepRaw(call: CallName, raw: { stdout: string; stderr: string }): void;
  /** Checks of an answer that need files or libraries: its citations, and its JSON against output_schema. */
  inspect(text: string): Pick<CallResult, "citation_flags" | "output" | "output_errors">;
}
