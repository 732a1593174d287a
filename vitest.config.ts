import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    // These need vendor CLIs, a browser or a model; each has a command and a config of its own.
    exclude: ["test/real/**", "test/browser/**", "test/model/**"],
    // Tests start real processes. The limit only catches a hang; no test measures speed.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { requireAssertions: true, poll: { timeout: 60_000, interval: 50 } },
  },
});
