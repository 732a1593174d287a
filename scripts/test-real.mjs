// Runs test/real: the vendors' own CLIs against a model service on loopback. Arguments go to vitest.
import { runWithRealTools } from "./real-tools.mjs";

runWithRealTools([
  "node_modules/vitest/vitest.mjs",
  "run",
  "-c",
  "test/real/vitest.config.ts",
  ...process.argv.slice(2),
]);
