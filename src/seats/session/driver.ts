import type { Host } from "../../base/host.js";
import type { Reply } from "../backend.js";
import type { Failed, ProgressEvent, TerminalEvent } from "../events.js";
import type { TurnImage } from "../images.js";
import type { VendorSettings } from "../launch/options.js";
import type { SessionTraits } from "../vendors/vendor.js";
import type { AgentQuestion, FullSettings } from "./thread.js";

/** Carries JSON messages to and from a program. */
export interface Link {
  send(message: object): void;
  listen(onMessage: (message: unknown) => void): void;
  /** Resolves, with the reason, when the far end has gone. */
  readonly ended: Promise<Failed>;
  /** Resolves when nothing that the link started is left running. Safe to call twice. */
  close(): Promise<void>;
}

export interface AgentRequest {
  summary: string;
  /** The edit that an approval would allow. */
  diff?: string | undefined;
  method: string;
  params: unknown;
  /** Present for a question; an approval has none. */
  questions?: AgentQuestion[] | undefined;
}

export interface Listener {
  emit(event: ProgressEvent): void;
  /** Always settles. `withdrawn` says that the agent no longer waits for the reply. */
  ask(request: AgentRequest, withdrawn?: AbortSignal): Promise<Reply>;
}

export interface SessionOptions {
  /** The program's folder and environment. */
  host: Host;
  settings: FullSettings;
  /** The id of the conversation to go on with. */
  resume: string | undefined;
  /** Goes on with a copy of that conversation. */
  fork: boolean;
  /** For the vendor's own list of conversations. A seat's has none. */
  name: string | undefined;
  vendorSettings: VendorSettings | undefined;
  /** Tell the agent's commands who runs them. */
  shellVariables: Record<string, string>;
  /** The id for a new conversation, where the program takes ours. */
  proposedId: string;
  /** It is a seat's conversation. */
  seated: boolean;
  traits: SessionTraits;
  listener: Listener;
}

/** A conversation held by a running program. Its promises may reject or never settle once the link has ended. */
export interface Session {
  readonly id: string;
  readonly model: string | undefined;
  /** Sends one message, and resolves when the agent has stopped working. One at a time. */
  exchange(text: string, images?: readonly TurnImage[]): Promise<TerminalEvent>;
  /** Adds to the running exchange. False when it came too early or too late for that. */
  steer?(text: string): Promise<boolean>;
  /** Asks the running exchange to end. */
  interrupt(): void;
}

export type SessionDriver = (link: Link, options: SessionOptions) => Promise<Session>;

/** Why a conversation could not be opened, where the driver knows better than the error's wording. */
export class SessionError extends Error {
  constructor(readonly failure: Failed) {
    super(failure.error.message);
  }
}

export function isAccepted(reply: Reply): boolean {
  return "decision" in reply && reply.decision === "accept";
}
