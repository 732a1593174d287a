import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/real/**/*.test.ts"],
    // One vendor CLI can fill a core while it starts, and a test starts several.
    fileParallelism: false,
    // The limits only catch a hang; no test measures speed.
    testTimeout: 300_000,
    hookTimeout: 300_000,
    expect: { requireAssertions: true, poll: { timeout: 120_000, interval: 100 } },
  },
});
