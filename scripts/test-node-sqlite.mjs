// Node 20 can test only the index's fallback driver. This runs its tests on the newer Node.js of the real-CLI tests.
import { join } from "node:path";
import { installRealTools } from "./install-real-tools.mjs";
import { step } from "./workspace.mjs";

step(join(installRealTools(), "bin/node"), ["node_modules/vitest/vitest.mjs", "run", "test/history/index"], {
  stdio: "inherit",
});
