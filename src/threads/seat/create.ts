import { loadConfig } from "../../config/config.js";
import { runFolder } from "../../runs/paths.js";
import { readRun } from "../../runs/run-reader.js";
import type { Backend, BackendOptions } from "../../seats/backend.js";
import type { ThreadSeat } from "../../seats/schemas/thread.js";
import { createThreadBackend } from "./backend.js";

function earlierThread({ id }: ThreadSeat, { host, run }: BackendOptions): string | undefined {
  if (run?.follows === undefined) return undefined;
  const seat = readRun(runFolder(host, run.follows)).audit.seats.find((earlier) => earlier.id === id);
  return seat?.rounds.findLast((round) => round.session_id)?.session_id;
}

export function threadSeatBackend(seat: ThreadSeat, options: BackendOptions): Backend {
  const config = loadConfig(options.run?.config_path, options.host);
  return createThreadBackend(seat, { ...options, config, earlierThread: earlierThread(seat, options) });
}
