import { isDeepStrictEqual } from "node:util";
import type { Failed } from "../../seats/events.js";
import type { Listener } from "../../seats/session/driver.js";
import type { LaunchRequest } from "./launch.js";
import { type OpenSession, openSession } from "./open-session.js";

/** Keeps a thread's program running between turns, for as long as that is useful. */
export class SessionKeeper {
  lastTurnFailed = false;
  private held: { open: OpenSession; key: string; setup: object } | undefined;
  private closing: Promise<void> = Promise.resolve();
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly listener: Listener,
    private readonly onClosed: () => void,
  ) {}

  get isOpen(): boolean {
    return this.held !== undefined;
  }

  /** Most settings are fixed when a program starts, so a change resumes the conversation in a new one. */
  async open(request: LaunchRequest): Promise<OpenSession | Failed> {
    clearTimeout(this.timer);
    const { model, effort, service_tier, sandbox, approvals, plan } = request.settings;
    const key = JSON.stringify([model, effort, service_tier, sandbox, approvals, plan]);
    const setup = [request.env, request.backend.definition];
    // The user may have fixed a key or a proxy since the failure, which only a new program would see.
    const setupChanged = this.lastTurnFailed && !isDeepStrictEqual(this.held?.setup, setup);
    if (this.held?.key === key && !setupChanged) return this.held.open;
    await this.close();
    const open = await openSession(request, this.listener);
    if ("error" in open) return open;
    this.held = { open, key, setup };
    void open.ended.then(() => (this.held?.open === open ? this.close() : undefined));
    return open;
  }

  closeAfter(idleMs: number): void {
    clearTimeout(this.timer);
    if (this.held) this.timer = setTimeout(() => void this.close(), idleMs);
  }

  close(): Promise<void> {
    clearTimeout(this.timer);
    const { held } = this;
    this.held = undefined;
    if (held) this.closing = held.open.close().then(this.onClosed);
    return this.closing;
  }
}
