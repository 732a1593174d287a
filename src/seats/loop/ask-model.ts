import { setTimeout as sleep } from "node:timers/promises";
import { duration } from "../../base/text.js";
import { checkPromptWasRead } from "./cut-prompt.js";
import { haltIfAborted } from "./halt.js";
import type { Emit, ModelReply, ModelRequest } from "./model.js";
import type { LoopSession } from "./session.js";

const FIRST_WAIT_MS = 1000;
/** A service that asks for a longer wait is out of quota, which the user should hear at once. */
const LONGEST_WAIT_MS = 60_000;

/** The jitter keeps agents that failed together from coming back together. */
function backoffMs(retries: number): number {
  return Math.min(FIRST_WAIT_MS * 2 ** retries, LONGEST_WAIT_MS) * (1 - Math.random() / 4);
}

/** One metered model call, repeated after a transient failure as often as the session allows. */
export async function askModel(session: LoopSession, request: ModelRequest, emit: Emit): Promise<ModelReply> {
  const { model, meter, signal, maxRetries } = session;
  haltIfAborted(signal);
  meter.beginTurn();
  for (let retries = 0; ; retries++) {
    const reply = await model.ask(request, signal, emit);
    meter.record(reply);
    const warning = checkPromptWasRead(request.messages.at(-1), reply.usage);
    if (warning) meter.facts.warnings ??= [warning];
    const waitMs = reply.failure?.retryAfterMs ?? backoffMs(retries);
    if (!reply.failure?.transient || retries >= maxRetries || waitMs > LONGEST_WAIT_MS) return reply;
    const message = `Retry ${retries + 1} of ${maxRetries} in ${duration(waitMs)}: ${reply.failure.error.message}`;
    session.emit({ type: "notice", message });
    await sleep(waitMs, undefined, { signal }).catch(() => {});
    haltIfAborted(signal);
  }
}
