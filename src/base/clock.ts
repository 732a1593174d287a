/** Milliseconds on a clock that is never set back. `performance.now()` would first load all of perf_hooks. */
export function readClock(): number {
  return process.uptime() * 1000;
}
