import { within } from "../../process/output.js";
import { notInstalled } from "../../seats/cli/not-installed.js";
import { findSeatProgram } from "../../seats/launch/program.js";
import { isActive } from "../../seats/session/thread.js";
import type { ThreadAccess } from "../../threads/client/access.js";
import { chooseWithDefaults } from "../../threads/client/defaults.js";
import { threadOwner } from "../../threads/client/reading.js";
import { LOCAL_READ, type McpTool } from "../tool.js";
import { type Json, jsonTool } from "./json-tool.js";
import { summariseRoutines } from "./routines.js";
import { identifyThread, queuedView, requestView, statusView, translateBackend } from "./views.js";

const CONNECT_LIMIT_MS = 3000;

async function probeEndpoint(endpoint: string): Promise<string | undefined> {
  const link = (await import("../../seats/vendors/codex/socket-link.js")).openSocketLink(endpoint);
  const outcome = await within(CONNECT_LIMIT_MS, Promise.race([link.opened.then(() => true as const), link.ended]));
  await link.close();
  if (outcome === true) return undefined;
  return outcome ? `${outcome.error.message} ${outcome.error.hint}` : `${endpoint} does not answer.`;
}

/** Whether a thread that names no backend could start. */
async function checkReadiness(access: ThreadAccess): Promise<Json> {
  const { backend, defaults } = chooseWithDefaults({}, access.defaults, access.host);
  const missing = findSeatProgram(backend.definition, access.host)
    ? undefined
    : notInstalled(backend.definition, access.host);
  const error = defaults.endpoint
    ? await probeEndpoint(defaults.endpoint)
    : missing && `${missing.message} ${missing.hint}`;
  return { ready: error === undefined, defaultBackend: translateBackend({ backend: backend.name }), error };
}

function serverStatus(access: ThreadAccess): Json {
  const threads = access.list({ active: true });
  const requests = threads.flatMap((thread) => thread.requests);
  return {
    allowWrite: access.policy.allowWrite,
    root: access.host.cwd,
    websocketConnected: threadOwner(access.host) !== undefined,
    pendingRequests: requests.map(requestView),
    pendingPermissionRequests: requests.filter(({ kind }) => kind === "approval").map(requestView),
    queuedTurns: threads
      .filter(({ queue }) => queue.length > 0)
      .map((thread) => ({
        ...identifyThread(thread),
        queueDepth: thread.queue.length,
        items: thread.queue.map((item) => queuedView(thread, item)),
      })),
    activeTurns: threads.filter(({ status }) => isActive(status)).map(statusView),
    routines: summariseRoutines(access.host),
  };
}

export function statusTool(access: ThreadAccess, refusedSettings: string[]): McpTool {
  return jsonTool({
    name: "codex_app_server_status",
    title: "Survey all threads",
    description: "Shows every running turn, queued turn and unanswered request, and whether writing is allowed.",
    input: {},
    annotations: LOCAL_READ,
    run: async () => ({ ...(await checkReadiness(access)), ...serverStatus(access), refusedSettings }),
  });
}
