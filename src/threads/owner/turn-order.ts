import { join } from "node:path";
import type { Host } from "../../base/host.js";
import { nextRunId } from "../../runs/run-id.js";
import type { ProgressEvent } from "../../seats/events.js";
import type { TurnImage } from "../../seats/images.js";
import type { ThreadSettings } from "../../seats/session/thread.js";
import type { Caller } from "../protocol.js";
import type { TurnReference } from "../state/journal.js";

export interface TurnOrder {
  prompt: string;
  images?: TurnImage[] | undefined;
  settings?: ThreadSettings;
  caller: Caller;
  queueId?: string;
  /** For a turn at the table, which is read-only and declines every request. */
  seated?: { runId: string | undefined; maxOutputBytes: number; onEvent(event: ProgressEvent): void };
}

/** A seat's turns stay out of runs/, where they would crowd the history and take the place of `last`. */
function chooseTurnFolder(id: string, { seated }: TurnOrder): string {
  if (!seated) return join("runs", id);
  return seated.runId === undefined ? join("threads", "turns", id) : join("runs", seated.runId, "turns", id);
}

export function createTurnReference(host: Host, order: TurnOrder): TurnReference {
  const id = nextRunId(host);
  const { routine } = order.caller;
  return { id, folder: chooseTurnFolder(id, order), started_at: new Date().toISOString(), routine };
}
