import { text } from "node:stream/consumers";
import { UsageError } from "../base/errors.js";
import { currentHost } from "../base/host.js";
import { readPlan, replyLine } from "../consult/detach.js";
import { exit, print } from "./print.js";
import { runByKind } from "./run-by-kind.js";
import { stopOnSignals } from "./signals.js";

/** The process behind --detach. It reads its plan from stdin and prints one line once the run is on record. */
export async function runDetachedPlan(): Promise<never> {
  try {
    const plan = readPlan(await text(process.stdin));
    await runByKind(plan, currentHost(), {
      signal: stopOnSignals().signal,
      mustBeStored: true,
      onOpened: () => print(replyLine()),
    });
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    print(replyLine(error));
  }
  return exit(0);
}
