import { defineConfig } from "vitest/config";
import { BaseSequencer, type TestSpecification } from "vitest/node";

/** A fresh checkout has no timings to sort by, and one of these starting last would leave the other workers idle. */
const LONGEST = ["cli/faults", "released/launches", "cli/consult", "seats/super-agents/seat", "released/stored-state"];

class LongestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]) {
    const isLong = ({ moduleId }: TestSpecification) => LONGEST.some((name) => moduleId.endsWith(`/${name}.test.ts`));
    const sorted = await super.sort(files);
    return [...sorted.filter(isLong), ...sorted.filter((file) => !isLong(file))];
  }
}

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    // These need vendor CLIs, a browser, a model or a registry; each has a command and a config of its own.
    exclude: ["test/real/**", "test/browser/**", "test/model/**", "test/install/**"],
    // Tests start real processes. The limit only catches a hang; no test measures speed.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // Much of a test is spent waiting for a child, so one worker a core would leave cores idle.
    maxWorkers: 4,
    // No test mocks a module or changes a global, so a worker loads the source once for all of its files.
    isolate: false,
    // The built library is plain JavaScript, which Node loads faster by itself.
    server: { deps: { external: [/\/dist\/[\w-]+\.js$/] } },
    sequence: { sequencer: LongestFirst },
    expect: { requireAssertions: true, poll: { timeout: 60_000, interval: 50 } },
  },
});
