import { UsageError } from "../../base/errors.js";
import { loadConfig, readConfig } from "../../config/config.js";
import { runFolder } from "../../runs/paths.js";
import { readRun } from "../../runs/run-reader.js";
import type { Backend, BackendOptions } from "../../seats/backend.js";
import { workspaceWarnings } from "../../seats/cli/backend.js";
import { notInstalled } from "../../seats/cli/not-installed.js";
import { findSeatProgram } from "../../seats/launch/program.js";
import type { ThreadSeat } from "../../seats/schemas/thread.js";
import { type BackendConfig, chooseBackend, loadThreadBackend, type ThreadBackend } from "../choice.js";
import { readThreads } from "../state/journal.js";
import { findThread } from "../state/lookup.js";
import { ThreadConversation, type ThreadPlace } from "./conversation.js";
import { newSeatFolderPath } from "./folder.js";

interface SeatingOptions extends Pick<BackendOptions, "host" | "workspace" | "run"> {
  config: BackendConfig;
}

interface Seating {
  backend: ThreadBackend;
  place: ThreadPlace;
  endpoint?: string | undefined;
  warnings: string[];
}

function inNamedThread(name: string, seat: ThreadSeat, { host }: SeatingOptions): Seating {
  const { record } = findThread(host, { name, backend: seat.backend });
  if (seat.model !== undefined || seat.effort !== undefined) {
    throw new UsageError(
      "bad_config",
      `The seat ${seat.id} names a thread, which has its own model and effort.`,
      "Take them out of the seat, and set them with: superbrain thread send --model",
    );
  }
  const { backend } = loadThreadBackend(record, host);
  const keepsTools = `${seat.label} is the thread "${record.name}", which keeps its tools and its history: it may read any file that you can, unmasked.`;
  return {
    backend,
    place: record.id,
    endpoint: record.endpoint,
    warnings: record.seat && !backend.traits.keepsTools ? [] : [keepsTools],
  };
}

/** The thread that answered for this seat in the run that is being followed up. */
function findEarlierThread({ id }: ThreadSeat, { host, run }: SeatingOptions): string | undefined {
  if (run?.follows === undefined) return undefined;
  const seat = readRun(runFolder(host, run.follows)).audit.seats.find((earlier) => earlier.id === id);
  return seat?.rounds.findLast((round) => round.session_id)?.session_id;
}

function inOwnThread(seat: ThreadSeat, options: SeatingOptions): Seating {
  const { host, config, workspace, run } = options;
  if (seat.backend === undefined && seat.model === undefined) {
    throw new UsageError("bad_config", `The seat ${seat.id} has no backend.`, 'Add one, such as "backend": "codex".');
  }
  // A seat's model is the table's business, and never the caller's own.
  const { backend, model } = chooseBackend(seat, config, { ...host, env: { ...host.env, AGENT_MODEL: undefined } });
  const route = backend.traits.noWorkspace ? undefined : backend.definition.workspace;
  const readable = route && workspace;
  const place: ThreadPlace = () => ({
    name: `${seat.id}-${(run?.id ?? Date.now().toString(36)).slice(-6)}`,
    backend: backend.name,
    cwd: newSeatFolderPath(host.env),
    settings: { model, effort: backend.can.effort ? seat.effort : undefined, approvals: "never" },
    config_path: config.path,
    seat: { id: seat.id, workspace: readable },
    tags: [],
  });
  const warnings = backend.traits.keepsTools
    ? [`${seat.label} keeps its tools as a thread: it may read any file that you can, unmasked.`]
    : workspaceWarnings({ ...backend.definition, label: seat.label, workspace: route }, workspace);
  const earlierThread = findEarlierThread(seat, options);
  const earlier = earlierThread === undefined ? undefined : readThreads(host).threads.get(earlierThread)?.record;
  // A conversation keeps the access that it began with. A new one still gets the earlier exchange, as text.
  const goesOn =
    earlier?.backend === backend.name &&
    earlier.settings.model === model &&
    earlier.seat !== undefined &&
    earlier.seat.workspace === readable;
  return { backend, place: goesOn ? earlier.id : place, warnings };
}

/** Which thread answers for a seat. A seat that cannot have one is a UsageError. */
export function chooseSeating(seat: ThreadSeat, options: SeatingOptions): Seating {
  return seat.thread === undefined ? inOwnThread(seat, options) : inNamedThread(seat.thread, seat, options);
}

/** A seat that is one conversation, held by the threads' owner so that the user can steer it and come back to it. */
export function createThreadBackend(seat: ThreadSeat, options: BackendOptions): Backend {
  const config = options.run ? readConfig(options.run.config_path, options.host) : loadConfig(undefined, options.host);
  const { backend, place, endpoint, warnings } = chooseSeating(seat, { ...options, config });
  const unavailable =
    endpoint !== undefined || findSeatProgram(backend.definition, options.host)
      ? undefined
      : notInstalled(backend.definition, options.host);
  return {
    remembers: true,
    takesImages: backend.traits.takesImages && backend.definition.images !== false,
    unavailable,
    warnings: unavailable ? [] : warnings,
    open: () => new ThreadConversation(place, { env: options.host.env, definition: backend.definition }, options),
  };
}
