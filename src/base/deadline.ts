const STEP_MS = 1000;

/**
 * Like setTimeout, but time spent suspended (Ctrl-Z, a closed laptop) does not count. A plain timer would fire on
 * waking, before the answers that wait in pipes and sockets have been read. Returns a function that cancels it.
 */
export function setDeadline(onExpired: () => void, milliseconds: number): () => void {
  let timer: NodeJS.Timeout;
  const wait = (left: number): void => {
    const step = Math.min(left, STEP_MS);
    const began = Date.now();
    timer = setTimeout(() => {
      const justWoke = Date.now() - began > step + STEP_MS;
      if (left > step) wait(Math.max(left - step, justWoke ? STEP_MS : 0));
      else if (justWoke) timer = setTimeout(onExpired, STEP_MS);
      else onExpired();
    }, step);
  };
  wait(milliseconds);
  return () => clearTimeout(timer);
}

/** Runs `work` with a signal that aborts at the deadline, and then rejects with a message that names the limit. */
export async function withDeadline<Value>(
  milliseconds: number,
  work: (timeUp: AbortSignal) => Promise<Value>,
): Promise<Value> {
  const timeUp = new AbortController();
  const cancel = setDeadline(() => timeUp.abort(), milliseconds);
  try {
    return await work(timeUp.signal);
  } catch (error) {
    throw timeUp.signal.aborted ? new Error(`It took more than ${milliseconds / 1000} s.`) : error;
  } finally {
    cancel();
  }
}
