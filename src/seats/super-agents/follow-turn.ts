import { setTimeout as sleep } from "node:timers/promises";
import * as z from "zod";
import type { ProgressEvent } from "../events.js";
import { hasEnded, progressSchema, type TurnProgress } from "./progress.js";
import type { Server } from "./server.js";

/** Each look makes the server read the whole thread and rewrite its state file, so a long turn gets fewer. */
const FIRST_PAUSE_MS = 200;
const LONGEST_PAUSE_MS = 1000;
/** A turn that has only just begun may not be readable yet. */
const MAX_MISSES = 5;

function buildRefusal(method: string): object {
  if (method === "item/tool/requestUserInput") return { answers: {} };
  return method === "item/permissions/requestApproval" ? { permissions: {} } : { decision: "decline" };
}

/** Polls a turn to its end, declining whatever it asks, and resolves with the whole of it. */
export async function followTurn(
  server: Server,
  ids: { threadId: string; turnId: string },
  signal: AbortSignal,
  emit: (event: ProgressEvent) => void,
): Promise<TurnProgress> {
  const look = async (): Promise<TurnProgress> => {
    const progress = await server.call("super_agents_progress", ids, progressSchema);
    if (hasEnded(progress)) return server.call("super_agents_progress", { ...ids, full: true }, progressSchema);
    if (progress.status === "unknown") throw new Error("The server has lost track of the turn.");
    for (const { id, method } of progress.pendingRequests) {
      await server.call("codex_answer_request", { requestId: id, result: buildRefusal(method) }, z.unknown());
      emit({ type: "notice", message: `Declined without asking: ${method}` });
    }
    return progress;
  };

  let misses = 0;
  for (let pause = FIRST_PAUSE_MS; ; pause = Math.min(pause * 1.2, LONGEST_PAUSE_MS)) {
    await sleep(pause, undefined, { signal });
    try {
      const progress = await look();
      if (hasEnded(progress)) return progress;
      misses = 0;
    } catch (error) {
      if (server.hasEnded || ++misses >= MAX_MISSES) throw error;
    }
  }
}
