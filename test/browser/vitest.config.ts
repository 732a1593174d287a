import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/browser/**/*.test.ts"],
    // A browser and a table of seats are enough for two cores.
    fileParallelism: false,
    // The limits only catch a hang; no test measures speed.
    testTimeout: 180_000,
    hookTimeout: 180_000,
    expect: { requireAssertions: true, poll: { timeout: 60_000, interval: 100 } },
  },
});
