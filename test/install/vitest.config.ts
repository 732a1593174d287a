import { defineConfig } from "vitest/config";

// A git install fetches the build tools, so these tests need a registry and are no part of `npm test`.
export default defineConfig({
  test: { include: ["test/install/*.test.ts"], testTimeout: 900_000, hookTimeout: 120_000 },
});
