/** A service that asks for a longer wait is out of quota, which the user should hear at once. */
export const LONGEST_WAIT_MS = 60_000;

export interface RetryPolicy {
  max: number;
  /** Each wait is twice the one before, unless the service names its own. */
  firstWaitMs: number;
  /** Whether a request that broke off after some output, and so was paid for, is made again too. */
  afterOutput: boolean;
}

export const SEAT_RETRIES: RetryPolicy = { max: 5, firstWaitMs: 500, afterOutput: false };
