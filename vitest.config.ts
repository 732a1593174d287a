import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    // These need vendor CLIs, a browser, a model or a registry; each has a command and a config of its own.
    exclude: ["test/real/**", "test/browser/**", "test/model/**", "test/install/**"],
    // Tests start real processes. The limit only catches a hang; no test measures speed.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // Much of a test is spent waiting for a child, so one worker a core would leave cores idle.
    maxWorkers: 3,
    // No test mocks a module or changes a global, so a worker loads the source once for all of its files.
    isolate: false,
    expect: { requireAssertions: true, poll: { timeout: 60_000, interval: 50 } },
  },
});
