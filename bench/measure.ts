export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? Number.NaN;
}

/** The median milliseconds of each action. They take turns, so that a busy moment costs them all alike. */
export async function interleaved<Name extends string>(
  runs: number,
  actions: Record<Name, () => unknown>,
): Promise<Record<Name, number>> {
  const entries = Object.entries<() => unknown>(actions).map(([name, action]) => ({
    name,
    action,
    times: [] as number[],
  }));
  // The first turn fills the caches, and does not count.
  for (let run = 0; run <= runs; run++) {
    for (const { action, times } of entries) {
      const start = performance.now();
      await action();
      if (run > 0) times.push(performance.now() - start);
    }
  }
  return Object.fromEntries(entries.map(({ name, times }) => [name, median(times)])) as Record<Name, number>;
}

/** Prints a figure beside its target, and fails the benchmark if it is missed. */
export function report(title: string, value: number, limit: number, detail: string): void {
  console.log(`${title}: ${value.toFixed(2)} (${detail}; target: at most ${limit})${value <= limit ? "" : " MISSED"}`);
  if (!(value <= limit)) process.exitCode = 1;
}
