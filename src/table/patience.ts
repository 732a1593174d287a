import { setDeadline } from "../base/deadline.js";
import type { Limits } from "../config/schema.js";
import type { SeatError } from "../seats/events.js";
import { seatError } from "../seats/seat-error.js";

export const RAISE_TOTAL = "Raise --total-timeout or limits.total_timeout_s.";

/** Decides how long a stage waits for its slower seats. It never gives up before the stage has enough answers. */
export class Patience {
  private hasEnough = false;
  private shareSpent: SeatError | undefined;
  private readonly cancelShare: (() => void) | undefined;
  private cancelGrace: (() => void) | undefined;

  constructor(
    private readonly limits: Limits,
    share: number | undefined,
    private readonly giveUp: (why: SeatError) => void,
  ) {
    if (share === undefined) return;
    const seconds = limits.total_timeout_s * share;
    const message = `No answer within ${seconds} s of the ${limits.total_timeout_s} s total; the rest is kept for round 2.`;
    this.cancelShare = setDeadline(() => {
      this.shareSpent = seatError("timeout", message, RAISE_TOTAL);
      if (this.hasEnough) giveUp(this.shareSpent);
    }, seconds * 1000);
  }

  /** To be called once the stage has enough answers. */
  enough(): void {
    this.hasEnough = true;
    if (this.shareSpent) this.giveUp(this.shareSpent);
    const { grace_s } = this.limits;
    if (grace_s === undefined) return;
    const hint = "Raise --grace or limits.grace_s, or leave it out.";
    const late = seatError("timeout", `No answer within ${grace_s} s of the quorum's.`, hint);
    this.cancelGrace ??= setDeadline(() => this.giveUp(late), grace_s * 1000);
  }

  end(): void {
    this.cancelShare?.();
    this.cancelGrace?.();
  }
}
