import { setTimeout as sleep } from "node:timers/promises";
import { duration } from "../../base/text.js";
import { LONGEST_WAIT_MS, type RetryPolicy } from "../retries.js";
import { checkPromptWasRead } from "./cut-prompt.js";
import { haltIfAborted } from "./halt.js";
import type { Emit, ModelFailure, ModelReply, ModelRequest } from "./model.js";
import type { LoopSession } from "./session.js";

/** How long to wait before the next try, or undefined if there should be none. */
function chooseWaitMs(failure: ModelFailure, retries: number, policy: RetryPolicy): number | undefined {
  if (!failure.transient || retries >= policy.max || (failure.afterOutput && !policy.afterOutput)) return undefined;
  // The jitter keeps callers that failed together from coming back together.
  const backoffMs = Math.min(policy.firstWaitMs * 2 ** retries, LONGEST_WAIT_MS) * (1 - Math.random() / 4);
  const waitMs = failure.retryAfterMs ?? backoffMs;
  return waitMs > LONGEST_WAIT_MS ? undefined : waitMs;
}

/** One metered model call, repeated after a transient failure as often as the session allows. */
export async function askModel(session: LoopSession, request: ModelRequest, emit: Emit): Promise<ModelReply> {
  const { model, meter, signal, retryPolicy } = session;
  haltIfAborted(signal);
  meter.beginTurn();
  for (let retries = 0; ; retries++) {
    const reply = await model.ask(request, signal, emit);
    meter.record(reply);
    const warning = checkPromptWasRead(request.messages.at(-1), reply.usage);
    if (warning) meter.facts.warnings ??= [warning];
    const waitMs = reply.failure && !signal.aborted ? chooseWaitMs(reply.failure, retries, retryPolicy) : undefined;
    if (!reply.failure || waitMs === undefined) return reply;
    const message = `Retry ${retries + 1} of ${retryPolicy.max} in ${duration(waitMs)}: ${reply.failure.error.message}`;
    session.emit({ type: "notice", message });
    await sleep(waitMs, undefined, { signal }).catch(() => {});
    haltIfAborted(signal);
  }
}
