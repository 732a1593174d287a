import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/model/*.test.ts"],
    // The first run installs llama.cpp and downloads the model, and inference is on the CPU.
    testTimeout: 900_000,
    hookTimeout: 1_800_000,
    expect: { requireAssertions: true },
  },
});
