import { setTimeout as sleep } from "node:timers/promises";
import * as z from "zod";
import type { Launch } from "../../process/launch.js";
import { within } from "../../process/output.js";
import { hasEnded, progressSchema } from "./progress.js";
import { Server } from "./server.js";

const ATTEMPTS = 8;
const RETRY_MS = 250;
export const STOP_LIMIT_MS = 10_000;

export interface RemoteThread {
  name: string;
  threadId: string;
}

/** A cancellation is refused both just before a turn has begun and just after it has ended. */
async function cancelLatestTurn(server: Server, thread: RemoteThread): Promise<boolean> {
  for (let attempt = 0; attempt < ATTEMPTS && !server.hasEnded; attempt++) {
    try {
      const progress = await server.call("super_agents_progress", { threadId: thread.threadId }, progressSchema);
      if (!hasEnded(progress))
        await server.call("super_agents_cancel", { ...thread, turnId: progress.turnId }, z.unknown());
      return true;
    } catch {
      await sleep(RETRY_MS);
    }
  }
  return false;
}

/** For a turn whose server has gone: it runs on in Codex's app-server, where another server can reach it. */
export async function stopOrphanedTurn(launch: Launch, thread: RemoteThread): Promise<boolean> {
  const server = new Server(launch);
  const stopping = server.connect().then(
    () => cancelLatestTurn(server, thread),
    () => false,
  );
  const stopped = await within(STOP_LIMIT_MS, stopping);
  await server.close();
  return stopped === true;
}

/** Whether the thread is now known to be at rest. Never rejects. */
export async function stopTurn(server: Server, thread: RemoteThread): Promise<boolean> {
  if (await within(STOP_LIMIT_MS, cancelLatestTurn(server, thread))) return true;
  return server.hasEnded && stopOrphanedTurn(server.launch, thread);
}
