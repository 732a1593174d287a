import { currentHost } from "../../base/host.js";
import { counted } from "../../base/text.js";
import { cancelRun, findRun, waitForRun } from "../../runs/stored-run.js";
import { EXIT } from "../exit-codes.js";
import { print, printJson, tell } from "../print.js";
import { createProgress } from "../progress/progress.js";
import { stopOnSignals } from "../signals.js";
import type { ResultFlags } from "./flags.js";
import { checkPublishable, postIfAsked } from "./publish.js";
import { printResult } from "./result.js";

export interface WaitFlags extends ResultFlags {
  timeout?: number;
}

export async function wait(id: string, flags: WaitFlags): Promise<void> {
  if (flags.format || flags.post) checkPublishable(findRun(id, currentHost()).audit, flags);
  const interruption = stopOnSignals();
  const progress = await createProgress();
  const options = { timeoutS: flags.timeout, signal: interruption.signal, onEntry: progress.accept };
  const audit = await waitForRun(id, currentHost(), options).finally(progress.end);
  await printResult(audit, flags);
  await postIfAsked(audit, flags, interruption.signal);
  process.exitCode = interruption.exitCode() ?? process.exitCode;
}

export async function cancel(reference: string, { json }: ResultFlags): Promise<void> {
  const { audit, wasRunning } = await cancelRun(reference, currentHost());
  const { id, status } = audit;
  const kept = counted(audit.seats.flatMap(({ rounds }) => rounds).filter((round) => round.ok).length, "answer");
  if (json) printJson(audit);
  if (status === "running") {
    tell(
      `Run ${id} was asked to stop but is still running. Its process may be suspended; check again with: superbrain wait ${id}`,
    );
    process.exitCode = EXIT.stillRunning;
  } else if (!json) {
    print(
      wasRunning && audit.stopped
        ? `Cancelled ${id}, keeping ${kept}.\nFinish it with: superbrain resume ${id}\n`
        : `Run ${id} had ended already: ${status}.\n`,
    );
  }
}
