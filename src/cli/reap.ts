import * as z from "zod";
import { removeTempFolder } from "../process/temp-folder.js";
import { endTree } from "../process/tree.js";
import type { Leftover } from "../process/watchdog.js";
import { refreshAudit } from "../runs/run-reader.js";

/** Shorter than usual, so that seats are gone within five seconds even on a machine that is slow to start us. */
const POLITE_WAIT_MS = 1500;

const launchSchema = z.object({
  command: z.string(),
  args: z.array(z.string()),
  cwd: z.string(),
  env: z.record(z.string(), z.string()),
});

const leftoverSchema: z.ZodType<Leftover> = z.union([
  z.object({ tree: z.object({ pid: z.number().int().min(2).optional(), mark: z.string().min(1) }) }),
  z.object({ folder: z.string() }),
  z.object({ run: z.string() }),
  z.object({
    superAgentsTurn: z.object({ launch: launchSchema, thread: z.object({ name: z.string(), threadId: z.string() }) }),
  }),
]);

/** Cleans up after a process that died, given the last line that it sent to its watchdog. */
export async function reap(line: string): Promise<void> {
  const leftovers = z.array(leftoverSchema).parse(JSON.parse(line));
  const ending = leftovers.flatMap((leftover) =>
    "tree" in leftover ? [endTree(leftover.tree, { politeMs: POLITE_WAIT_MS })] : [],
  );
  for (const leftover of leftovers) if ("run" in leftover) refreshAudit(leftover.run);
  await Promise.allSettled(ending);
  const turns = leftovers.flatMap((leftover) => ("superAgentsTurn" in leftover ? [leftover.superAgentsTurn] : []));
  if (turns.length > 0) {
    const { stopOrphanedTurn } = await import("../seats/super-agents/stop-turn.js");
    await Promise.all(turns.map(({ launch, thread }) => stopOrphanedTurn(launch, thread)));
  }
  for (const leftover of leftovers) if ("folder" in leftover) removeTempFolder(leftover.folder);
}
