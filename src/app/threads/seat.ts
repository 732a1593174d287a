import { createThreadBackend } from "../../backends/thread.js";
import { loadConfig } from "../../config/config.js";
import type { Backend, BackendOptions } from "../../contracts/backend.js";
import type { ThreadSeat } from "../../contracts/seat-thread.js";
import { runFolder } from "../../store/paths.js";
import { readRun } from "../../store/run-reader.js";

function earlierThread({ id }: ThreadSeat, { host, run }: BackendOptions): string | undefined {
  if (run?.follows === undefined) return undefined;
  const seat = readRun(runFolder(host, run.follows)).audit.seats.find((earlier) => earlier.id === id);
  return seat?.rounds.findLast((round) => round.session_id)?.session_id;
}

export function threadSeatBackend(seat: ThreadSeat, options: BackendOptions): Backend {
  const config = loadConfig(options.run?.config_path, options.host);
  return createThreadBackend(seat, { ...options, config, earlierThread: earlierThread(seat, options) });
}
